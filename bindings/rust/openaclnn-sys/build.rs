//! Links an installed openaclnn, or builds the bundled sources.

use std::path::PathBuf;
use std::{env, fs, io, os};

/// What the native build reads. In a checkout these are links, which `cargo package` follows.
const SOURCES: [&str; 4] = ["CMakeLists.txt", "cmake", "include", "src"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    // docs.rs links nothing, and cannot fetch what the native build needs.
    println!("cargo::rerun-if-env-changed=DOCS_RS");
    if env::var_os("DOCS_RS").is_some() {
        return Ok(());
    }
    if cfg!(feature = "bundled") || !link_installed() {
        link_bundled()?;
    }
    Ok(())
}

/// The ABI only grows, so any version from ours on will do.
fn link_installed() -> bool {
    let found = pkg_config::Config::new()
        .atleast_version(env!("CARGO_PKG_VERSION"))
        // This takes the archive only outside the system's folders, where the loader would not
        // find the shared library.
        .statik(env::var_os("OPENACLNN_DYNAMIC").is_none())
        .probe("openaclnn");
    println!("cargo::rerun-if-env-changed=OPENACLNN_DYNAMIC");
    match found {
        Ok(library) => {
            let include = env::join_paths(library.include_paths).unwrap_or_default();
            println!("cargo::metadata=include={}", include.to_string_lossy());
            true
        }
        Err(reason) => {
            eprintln!("Building the bundled sources, because: {reason}");
            false
        }
    }
}

fn link_bundled() -> io::Result<()> {
    let native = env::current_dir()?.join("native");
    let tree = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("native");

    // With the sources linked in above the build folder, a compiler cache sees the same relative
    // paths wherever cargo has unpacked the crate.
    fs::create_dir_all(&tree)?;
    for name in SOURCES {
        let (source, link) = (native.join(name), tree.join(name));
        println!("cargo::rerun-if-changed={}", source.display());
        if link.is_symlink() {
            fs::remove_file(&link)?;
        }
        os::unix::fs::symlink(source, link)?;
    }

    let built = cmake::Config::new(&tree)
        .out_dir(tree.join("out"))
        .profile("Release")
        .no_default_flags(true)
        .define("BUILD_TESTING", "OFF")
        .build_target("openaclnn_static")
        .build();
    let folder = built.join("build");
    println!("cargo::rustc-link-search=native={}", folder.display());
    println!("cargo::rustc-link-lib=static=openaclnn");
    println!("cargo::rerun-if-env-changed=CXXSTDLIB");
    let standard_library = env::var("CXXSTDLIB").unwrap_or_else(|_| "stdc++".into());
    println!("cargo::rustc-link-lib={standard_library}");
    println!("cargo::metadata=include={}", tree.join("include").display());
    Ok(())
}
