//! Migrations, assets and examples are embedded, so a new file among them must cause a new build.

fn main() {
    println!("cargo:rerun-if-changed=migrations");
    println!("cargo:rerun-if-changed=src/web/bundle");
    println!("cargo:rerun-if-changed=clients/js/turnkeep");
    println!("cargo:rerun-if-changed=examples");
}
