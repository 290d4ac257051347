//! `ninefold completions`, and the help of every command.

use crate::sandbox::Sandbox;

/// The commands that the main help lists.
fn commands(dir: &Sandbox) -> Vec<String> {
    let help = dir.run(&["--help"]).success().stdout;
    let lines = help
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = lines
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|&name| name != "help").map(str::to_owned).collect();
    assert!(names.contains(&"analyze".to_owned()));
    names
}

#[test]
fn each_shell_learns_every_command() {
    let dir = Sandbox::new();
    let commands = commands(&dir);
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = dir.run(&["completions", shell]).success().stdout;
        assert!(commands.iter().all(|command| script.contains(command)), "{shell}");
    }
    dir.run(&["completions", "dos"]).exits(2);
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_commands_flags_and_named_queries() {
    let script = Sandbox::new().run(&["completions", "bash"]).success().stdout;
    for (typed, completed) in
        [("prof", "profile"), ("report --sou", "--source"), ("query uses-", "uses-without")]
    {
        let dir = Sandbox::new();
        dir.write(
            "try.sh",
            format!(
                "{script}\nCOMP_WORDS=(ninefold {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))\n\
                 _ninefold ninefold ${{COMP_WORDS[-1]}} ${{COMP_WORDS[-2]}}; echo ${{COMPREPLY[@]}}"
            ),
        );
        let output = std::process::Command::new("bash").arg(dir.path("try.sh")).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), completed, "{output:?}");
    }
}

#[test]
fn every_command_has_examples_in_its_help() {
    let dir = Sandbox::new();
    for command in commands(&dir) {
        let help = dir.run(&[&command, "--help"]).success().stdout;
        let examples = help.split_once("Examples:\n").unwrap_or_default().1;
        assert!(examples.contains(&format!("ninefold {command}")), "{command} has no examples");
    }
}
