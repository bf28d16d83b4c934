//! The shape of the source: the order of the layers, no circle of imports, and small folders.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::Visit;
use syn::{Item, UseTree, Visibility};

/// Each may use only those after it.
const LAYERS: &str =
    "fuzzing benchmarks cli games server backups web http service limits store scripts model outbound priority engine";
const MOST_FILES: usize = 16;

type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    /// Every path that the module's code names, tests aside.
    paths: Vec<ModulePath>,
    /// The path that each name stands for which a `use` brings in.
    imports: BTreeMap<String, ModulePath>,
}

impl Module {
    fn add_use(&mut self, tree: &UseTree, mut path: ModulePath, is_export: bool) {
        let (name, alias) = match tree {
            UseTree::Path(inner) => {
                return self.add_use(&inner.tree, [path, vec![inner.ident.to_string()]].concat(), is_export);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(tree, path.clone(), is_export));
            }
            UseTree::Glob(_) => return self.paths.push(path),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        path.extend((name != "self").then(|| name.to_string()));
        self.imports.insert(alias.unwrap_or_else(|| path.last().unwrap().clone()), path.clone());
        // A layer may hand on a name from below, which is then its own.
        if is_export && path[0] == "crate" {
            self.imports.remove(path.last().unwrap());
        }
        self.paths.push(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        let is_test = |attribute: &syn::Attribute| {
            attribute
                .meta
                .require_list()
                .is_ok_and(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
        };
        match item {
            Item::Mod(inner) if inner.attrs.iter().any(is_test) => {}
            Item::Use(import) => self.add_use(&import.tree, Vec::new(), !matches!(import.vis, Visibility::Inherited)),
            _ => syn::visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &Visibility) {}
}

struct Source(BTreeMap<ModulePath, Module>);

impl Source {
    fn read() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let mut modules = BTreeMap::new();
        for file in files_in(&root).into_iter().filter(|file| file.extension().is_some_and(|end| end == "rs")) {
            let name = file.strip_prefix(&root).unwrap().with_extension("");
            let name = name.iter().map(|part| part.to_str().unwrap().to_owned());
            let path: ModulePath = name.filter(|part| part != "mod" && part != "lib").collect();
            if !path.iter().any(|part| part == "tests" || part == "main") {
                let module: &mut Module = modules.entry(path).or_default();
                module.visit_file(&syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap());
            }
        }
        Self(modules)
    }

    /// The module that defines what `path` names in the module `from`, through any re-exports.
    fn resolve(&self, from: &[String], path: &[String]) -> ModulePath {
        let Some((name, rest)) = path.split_first() else { return from.to_vec() };
        let child = [from, std::slice::from_ref(name)].concat();
        match (name.as_str(), self.0[from].imports.get(name)) {
            ("crate", _) => self.resolve(&[], rest),
            ("super", _) => self.resolve(&from[..from.len() - 1], rest),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest),
            (_, Some(import)) if import[0] != *name => self.resolve(from, &[import, rest].concat()),
            _ => from.to_vec(),
        }
    }

    /// Each pair of files or folders that lie side by side, of which the first uses the second.
    fn uses(&self) -> BTreeSet<(String, String)> {
        let mut uses = BTreeSet::new();
        for (from, module) in &self.0 {
            for to in module.paths.iter().map(|path| self.resolve(from, path)) {
                let apart = from.iter().zip(&to).position(|(one, other)| one != other);
                uses.extend(apart.map(|depth| (from[..=depth].join("/"), to[..=depth].join("/"))));
            }
        }
        uses
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn each_layer_uses_only_those_below_it() {
    let depth = |layer: &str| LAYERS.split(' ').position(|known| known == layer).expect(layer);
    let uses: Vec<_> = Source::read().uses().into_iter().filter(|(from, _)| !from.contains('/')).collect();
    assert!(uses.contains(&("games".into(), "engine".into())) && uses.contains(&("http".into(), "service".into())));
    let is_wrong = |(from, to): &&(String, String)| match (from.as_str(), to.as_str()) {
        ("games", to) => to != "engine",
        ("http" | "web", "store") => true,
        _ => depth(from) > depth(to),
    };
    assert_eq!(Vec::from_iter(uses.iter().filter(is_wrong)), Vec::<&(String, String)>::new());
}

#[test]
fn no_files_or_folders_use_each_other_in_a_circle() {
    let mut uses = Source::read().uses();
    assert!(uses.contains(&("service/tables".into(), "service/commands".into())));
    // What is left once nothing more can be taken away lies on a circle, or between two.
    loop {
        let before = uses.clone();
        uses.retain(|(from, to)| before.iter().any(|edge| edge.1 == *from) && before.iter().any(|edge| edge.0 == *to));
        if uses == before {
            return assert_eq!(uses, BTreeSet::new());
        }
    }
}

#[test]
fn no_folder_of_the_source_has_more_than_sixteen_files() {
    let mut counts = BTreeMap::<_, usize>::new();
    let folders =
        ["src", "tests/http", "clients/js/turnkeep"].map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    for file in folders.iter().flat_map(|folder| files_in(folder)) {
        *counts.entry(file.parent().unwrap().to_owned()).or_default() += 1;
    }
    counts.retain(|_, count| *count > MOST_FILES);
    assert_eq!(counts, BTreeMap::new());
}
