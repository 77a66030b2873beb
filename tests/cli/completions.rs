//! `retrace completions`.

use crate::support::Desk;

/// What bash offers when Tab is pressed at the end of a line, which it splits into `words`.
#[cfg(target_os = "linux")]
fn offers(line: &str, words: &str) -> Vec<String> {
    let press_tab = format!(
        r#"eval "$("$0" completions bash)"
        COMP_LINE="retrace {line}" COMP_WORDS=(retrace {words})
        COMP_POINT=${{#COMP_LINE}} COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        function=$(complete -p retrace | sed 's/.*-F \([^ ]*\).*/\1/')
        $function retrace "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        printf '%s\n' "${{COMPREPLY[@]}}" | sort -u"#
    );
    let (desk, mut bash) =
        (Desk::new().with("test card.vga", ""), assert_cmd::Command::new("bash"));
    bash.current_dir(desk.path("")).args(["-c", &press_tab, env!("CARGO_BIN_EXE_retrace")]);
    String::from_utf8(bash.unwrap().stdout).unwrap().lines().map(String::from).collect()
}

#[cfg(target_os = "linux")]
#[test]
fn bash_offers_demos_beside_files_and_variants_after_a_colon() {
    let plain = |line: &str| offers(line, line);
    assert_eq!(plain("check te"), ["tear", "terrain", "test card.vga"]);
    assert_eq!(plain("run --headless cop"), ["copper"]);
    assert_eq!(offers("render tear:p", "render tear : p"), ["page-flip"]);
    assert_eq!(plain("check --snow c"), ["cga"]);
    assert_eq!(plain("check tear --mac"), ["--machine"]);
    assert_eq!(plain("c"), ["check", "completions"]);
}

#[test]
fn zsh_and_fish_are_given_the_variants() {
    Desk::new().run("completions zsh").exits(0).printing(&[":{compadd tear:unsynced "]);
    Desk::new().run("completions fish").exits(0).printing(&["-a 'tear:unsynced "]);
}
