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

/// Within a major version the ABI only grows, so any from ours on will do.
fn link_installed() -> bool {
    println!("cargo::rerun-if-env-changed=OPENACLNN_DYNAMIC");
    let prefer_archive = env::var_os("OPENACLNN_DYNAMIC").is_none();
    let major: u32 = env!("CARGO_PKG_VERSION_MAJOR").parse().expect("a number");
    let found = pkg_config::Config::new()
        .range_version(env!("CARGO_PKG_VERSION")..&(major + 1).to_string())
        .statik(prefer_archive)
        // The crate would link dynamically anywhere under /usr, though the loader may not look in
        // /usr/local, or not before ldconfig has run.
        .cargo_metadata(false)
        .probe("openaclnn");
    let library = match found {
        Ok(library) => library,
        Err(reason) => {
            eprintln!("Building the bundled sources, because: {reason}");
            return false;
        }
    };
    for folder in &library.link_paths {
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
    let mut archives = (library.link_paths.iter()).map(|folder| folder.join("libopenaclnn.a"));
    let archive = archives.find(|archive| prefer_archive && archive.exists());
    for name in &library.libs {
        match &archive {
            Some(archive) if name == "openaclnn" => {
                println!("cargo::rerun-if-changed={}", archive.display());
                println!("cargo::rustc-link-lib=static={name}");
            }
            _ => println!("cargo::rustc-link-lib={name}"),
        }
    }
    let include = env::join_paths(library.include_paths).unwrap_or_default();
    println!("cargo::metadata=include={}", include.to_string_lossy());
    true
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
        // With its install rules, the archive would bring two shared libraries along.
        .define("OPENACLNN_INSTALL", "OFF")
        .build_target("openaclnn_static")
        .build();
    let folder = built.join("build");
    println!("cargo::rustc-link-search=native={}", folder.display());
    println!("cargo::rustc-link-lib=static=openaclnn");
    if let Some(name) = standard_library() {
        println!("cargo::rustc-link-lib={name}");
    }
    println!("cargo::metadata=include={}", tree.join("include").display());
    Ok(())
}

/// The C++ library to link. `CXXSTDLIB` has the forms and the meaning that the `cc` crate gives it.
fn standard_library() -> Option<String> {
    let target = env::var("TARGET").expect("cargo sets TARGET");
    let is_native = env::var("HOST").is_ok_and(|host| host == target);
    let variables = [
        format!("CXXSTDLIB_{target}"),
        format!("CXXSTDLIB_{}", target.replace(['-', '.'], "_")),
        format!("{}_CXXSTDLIB", if is_native { "HOST" } else { "TARGET" }),
        "CXXSTDLIB".into(),
    ];
    let chosen = variables.iter().find_map(|variable| {
        println!("cargo::rerun-if-env-changed={variable}");
        env::var(variable).ok()
    });
    Some(chosen.unwrap_or_else(|| "stdc++".into())).filter(|name| !name.is_empty())
}
