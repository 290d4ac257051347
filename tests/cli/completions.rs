//! `ninefold completions`, and the help of every command.

use crate::sandbox::Sandbox;

#[test]
fn each_shell_learns_every_command() {
    let dir = Sandbox::new();
    let commands = dir.commands();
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
    for command in dir.commands() {
        let help = dir.run(&[&command, "--help"]).success().stdout;
        let examples = help.split_once("Examples:\n").unwrap_or_default().1;
        assert!(examples.contains(&format!("ninefold {command}")), "{command} has no examples");
    }
}
