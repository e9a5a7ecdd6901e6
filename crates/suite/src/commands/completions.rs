use clap_complete::aot::{self, Shell as Generator};
use wb_cli::Context;
use wb_core::{Exit, Result};

use crate::TOOL;
use crate::tools::TOOLS;

/// Print a shell's completions for `wb` and every `wb-` tool
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  echo 'source <(wb completions bash)' >> ~/.bashrc
  wb completions zsh > ~/.zfunc/_wb
  wb completions fish > ~/.config/fish/conf.d/wb.fish")]
pub struct Args {
    /// The shell to complete in
    shell: Shell,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Shell {
    Bash,
    Zsh,
    Fish,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    context.out.exact(&script(args.shell));
    Ok(Exit::Yes)
}

/// The script for `wb`, and a few lines that complete `wb-history` as if it were `wb history`.
fn script(shell: Shell) -> String {
    let programs = TOOLS.iter().map(wb_cli::Tool::program).collect::<Vec<_>>().join(" ");
    match shell {
        Shell::Bash => format!("{}{BASH_TOOLS} {programs}\n", generate(Generator::Bash)),
        Shell::Zsh => generate(Generator::Zsh)
            .replacen("#compdef wb\n", &format!("#compdef wb {programs}\n"), 1)
            .replacen("_wb() {\n", &format!("_wb() {{\n{ZSH_TOOLS}"), 1)
            .replacen("compdef _wb wb\n", &format!("compdef _wb wb {programs}\n"), 1),
        Shell::Fish => {
            let wraps = TOOLS.iter().map(|tool| format!("complete -c wb-{0} -w 'wb {0}'\n", tool.name));
            std::iter::once(generate(Generator::Fish)).chain(wraps).collect()
        }
    }
}

const BASH_TOOLS: &str = r#"
_wb_tool() {
    local COMP_WORDS=(wb "${1##*wb-}" "${COMP_WORDS[@]:1}") COMP_CWORD=$((COMP_CWORD + 1))
    _wb wb "$2" "$3"
}
complete -F _wb_tool -o bashdefault -o default"#;

const ZSH_TOOLS: &str = r#"    if [[ $service == wb-* ]]; then
        words=(wb "${service#wb-}" "${(@)words[2,-1]}")
        (( CURRENT += 1 ))
    fi
"#;

fn generate(generator: Generator) -> String {
    let mut script = Vec::new();
    // Each level's `help` would repeat the whole tree below it.
    aot::generate(generator, &mut TOOL.full_command().disable_help_subcommand(true), "wb", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
