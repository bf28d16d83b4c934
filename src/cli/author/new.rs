//! `turnkeep new`: writes a game to start from.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::builder::PossibleValuesParser;

use super::folder::RULES;
use crate::cli::CliResult;
use crate::engine::Catalog;
use crate::scripts::check_id;

const TYPES: &str = "turnkeep.d.ts";

#[derive(rust_embed::Embed)]
#[folder = "examples"]
struct Examples;

fn example_names() -> BTreeSet<&'static str> {
    static PATHS: LazyLock<Vec<Cow<'static, str>>> = LazyLock::new(|| Examples::iter().collect());
    PATHS.iter().filter_map(|path| path.strip_suffix(RULES)?.strip_suffix('/')).collect()
}

/// The name and text of each file of an example, which finds its types beside it and not in a checkout.
fn files_of(example: &str) -> Vec<(String, String)> {
    let read = |path: &str| {
        let file = path.strip_prefix(example)?.strip_prefix('/')?;
        let text = String::from_utf8_lossy(&Examples::get(path)?.data).replace("../../src/cli/template/", "./");
        Some((file.to_owned(), text))
    };
    Examples::iter().filter_map(|path| read(&path)).collect()
}

/// Gives a field of the rules' default export another string.
fn with_field(rules: &str, field: &str, value: &str) -> String {
    let start = format!("  {field}: \"");
    let rewrite = |line: &str| if line.starts_with(&start) { format!("{start}{value}\",\n") } else { line.to_owned() };
    rules.split_inclusive('\n').map(rewrite).collect()
}

#[derive(clap::Args)]
pub(in crate::cli) struct New {
    /// The folder for the new game, which is named after it; it is made if it is not there
    folder: PathBuf,
    /// Start from this example, with its board and picture
    #[arg(long, value_name = "EXAMPLE", value_parser = PossibleValuesParser::new(example_names()))]
    from: Option<String>,
}

impl New {
    pub(in crate::cli) fn run(self, catalog: &Catalog) -> CliResult {
        let folder = self.folder.display();
        let folder_name =
            std::path::absolute(&self.folder)?.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let words: Vec<_> =
            folder_name.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let (id, mut name) = (words.join("-").to_lowercase(), words.join(" "));
        check_id(&id, catalog.ids()).map_err(|flaw| format!("the folder's name gives the game its {flaw}"))?;
        name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        let mut files = match &self.from {
            Some(example) => files_of(example),
            None => vec![(RULES.into(), include_str!("../template/rules.js").into())],
        };
        files.push((TYPES.into(), include_str!("../template/turnkeep.d.ts").into()));
        if let Some(path) = files.iter().map(|(file, _)| self.folder.join(file)).find(|path| path.exists()) {
            return Err(
                format!("{} exists already, and nothing was written; name another folder", path.display()).into()
            );
        }
        for (_, rules) in files.iter_mut().filter(|(file, _)| file == RULES) {
            *rules = with_field(&with_field(rules, "id", &id), "name", &name);
        }
        let write = |(file, text): &(String, String)| std::fs::write(self.folder.join(file), text);
        let written = std::fs::create_dir_all(&self.folder).and_then(|()| files.iter().try_for_each(write));
        written.map_err(|error| format!("cannot write to {folder}: {error}"))?;
        let argument = if folder.to_string().contains(' ') { format!("\"{folder}\"") } else { folder.to_string() };
        say!("Wrote {}. Play it, and see each change as you save:", self.folder.join(RULES).display());
        say!("  turnkeep dev {argument}");
        Ok(())
    }
}
