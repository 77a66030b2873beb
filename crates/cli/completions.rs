//! `retrace completions`. clap completes the commands and options; the demos' names are added here.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Command;
use clap_complete::Shell;

use crate::error::Result;
use crate::list;

/// In each of these, `@PROGRAM@` and the like are filled in by [`run`].
const BASH: &str = r#"
_@FUNCTION@_with_demos() {
    _@FUNCTION@ "$@"
    # bash ends a word at a colon, so the whole of one is taken from the line.
    local line=${COMP_LINE:0:COMP_POINT} IFS=$' \t\n'
    local word=${line##* }
    [[ $COMP_CWORD -ge 2 && " @COMMANDS@ " == *" ${COMP_WORDS[1]} "* ]] || return 0
    [[ $word != -* && " @OPTIONS@ " != *" $3 "* ]] || return 0
    COMPREPLY=($(compgen -W "@VARIANTS@" -- "$word"))
    if [[ $word == *:* ]]; then
        COMPREPLY=("${COMPREPLY[@]#*:}")
    elif [[ ${#COMPREPLY[@]} -gt 0 ]]; then
        COMPREPLY=("${COMPREPLY[@]%:*}")
        IFS=$'\n'
        COMPREPLY+=($(compgen -f -- "$word"))
        compopt -o filenames 2>/dev/null
    fi
    return 0
}
complete -F _@FUNCTION@_with_demos -o bashdefault -o default @PROGRAM@
"#;
const FISH: &str =
    "complete -c @PROGRAM@ -n '__fish_seen_subcommand_from @COMMANDS@' -a '@VARIANTS@'\n";
const ZSH_ACTION: &str = "{compadd @VARIANTS@; _files}";

/// Prints the script that completes `program` in a shell.
pub(crate) fn run(shell: Shell, mut program: Command) -> Result<ExitCode> {
    let name = program.get_name().to_owned();
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, &name, &mut script);
    let script = String::from_utf8_lossy(&script);

    let commands = || {
        let takes_demo = |command: &&Command| command.get_positionals().any(is_demo);
        program.get_subcommands().filter(takes_demo)
    };
    let options = commands().flat_map(Command::get_opts).flat_map(|option| {
        let short = option.get_short().map(|short| format!("-{short}"));
        option.get_long().map(|long| format!("--{long}")).into_iter().chain(short)
    });
    let variants = list::variants().into_iter().map(|variant| variant.name);
    let script = match shell {
        Shell::Bash => script.into_owned() + BASH,
        Shell::Fish => script.into_owned() + FISH,
        Shell::Zsh => script.split_inclusive('\n').map(offer_demos_in_zsh).collect(),
        _ => script.into_owned(),
    };
    let script = script
        .replace("@COMMANDS@", &commands().map(Command::get_name).collect::<Vec<_>>().join(" "))
        .replace("@OPTIONS@", &options.collect::<Vec<_>>().join(" "))
        .replace("@VARIANTS@", &variants.collect::<Vec<_>>().join(" "))
        .replace("@FUNCTION@", &name.replace('-', "__"))
        .replace("@PROGRAM@", &name);
    io::stdout().write_all(script.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// The arguments that take a demo's name.
const DEMO_ARGUMENTS: [&str; 2] = ["guest", "demo"];

fn is_demo(argument: &clap::Arg) -> bool {
    DEMO_ARGUMENTS.contains(&argument.get_id().as_str())
}

/// A line of the script gives an argument as `':ID -- HELP:ACTION' \`.
fn offer_demos_in_zsh(line: &str) -> String {
    let id = line.trim_start_matches(['\'', ':']).split_once(" -- ").map(|(id, _)| id);
    match line.rsplit_once(':').filter(|_| id.is_some_and(|id| DEMO_ARGUMENTS.contains(&id))) {
        Some((argument, _)) => format!("{argument}:{ZSH_ACTION}' \\\n"),
        None => line.into(),
    }
}
