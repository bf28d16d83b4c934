//! `turnkeep new`: writes a game to start from.

use std::path::PathBuf;

use super::folder::RULES;
use crate::cli::CliResult;
use crate::engine::Catalog;
use crate::scripts::check_id;

const TEMPLATE: [(&str, &str); 2] =
    [(RULES, include_str!("../template/rules.js")), ("turnkeep.d.ts", include_str!("../template/turnkeep.d.ts"))];

#[derive(clap::Args)]
pub(in crate::cli) struct New {
    /// The folder for the new game, which is named after it; it is made if it is not there
    folder: PathBuf,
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
        if let Some(path) = TEMPLATE.iter().map(|(file, _)| self.folder.join(file)).find(|path| path.exists()) {
            return Err(
                format!("{} exists already, and nothing was written; name another folder", path.display()).into()
            );
        }
        let write = |(file, text): &(&str, &str)| {
            std::fs::write(self.folder.join(file), text.replace("GAME_ID", &id).replace("GAME_NAME", &name))
        };
        let written = std::fs::create_dir_all(&self.folder).and_then(|()| TEMPLATE.iter().try_for_each(write));
        written.map_err(|error| format!("cannot write to {folder}: {error}"))?;
        let argument = if folder.to_string().contains(' ') { format!("\"{folder}\"") } else { folder.to_string() };
        say!("Wrote {}. Play it, and see each change as you save:", self.folder.join(RULES).display());
        say!("  turnkeep dev {argument}");
        Ok(())
    }
}
