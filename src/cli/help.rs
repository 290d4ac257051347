//! The first page of help, with the commands grouped by job.

use clap::Command;

/// Each group's heading and commands.
const GROUPS: [(&str, &[&str]); 6] = [
    ("Build a database", &["analyze", "import", "solve", "measure", "check"]),
    ("Question it", &["query", "report", "schema", "profile"]),
    ("Rate and explain puzzles", &["rate", "explain", "hint", "rules"]),
    ("Make banks and books", &["bank", "generate", "pick", "export", "collections"]),
    ("Look after a database", &["runs", "sources", "merge", "verify", "upgrade"]),
    ("Set up", &["completions"]),
];

const EXAMPLES: &str = "\
Examples:
  ninefold analyze puzzles.txt
  ninefold query \"SELECT tier, count(*) FROM ratings GROUP BY tier\"
  ninefold rate puzzles.txt

`ninefold COMMAND --help` describes one, with examples.";

/// The same command line, whose help lists the groups.
pub fn grouped(program: Command) -> Command {
    let (header, literal) = (program.get_styles().get_header(), program.get_styles().get_literal());
    let mut page = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (heading, names) in GROUPS {
        page += &format!("\n{header}{heading}:{header:#}\n");
        for name in names {
            let about = program.find_subcommand(name).and_then(Command::get_about);
            let about = about.expect("each is a command with a summary");
            page += &format!("  {literal}{name:<12}{literal:#} {about}\n");
        }
    }
    page += &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    program.help_template(page).after_help(EXAMPLES)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_is_in_one_group() {
        let program = crate::cli::Cli::command();
        let mut commands: Vec<_> = program.get_subcommands().map(|it| it.get_name()).collect();
        let mut grouped = super::GROUPS.map(|(_, names)| names).concat();
        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, commands);
    }
}
