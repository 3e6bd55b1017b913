//! The data: which files mark a project, and which commands check it.

use super::Kind::{self, Build, Lint, Tests, Types};
use super::offers::{self, Offer, Place};
use super::{node, python, tasks};

/// A language's build tool, or a task runner.
pub struct Ecosystem {
    pub name: &'static str,
    pub manifests: &'static [&'static str],
    pub is_language: bool,
    pub offers: fn(&Place, Kind) -> Result<Vec<Offer>, String>,
}

pub const MAKEFILES: &[&str] = &["GNUmakefile", "makefile", "Makefile"];
pub const JUSTFILES: &[&str] = &["justfile", "Justfile", ".justfile"];
const GRADLE_FILES: &[&str] = &["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
/// Python's files that many tools share.
pub const PYTHON_SHARED: &[&str] =
    &["pyproject.toml", "setup.cfg", "tox.ini", "setup.py", "requirements.txt", "requirements-dev.txt"];
#[rustfmt::skip]
const PYTHON_FILES: &[&str] = &[
    "pyproject.toml", "setup.cfg", "tox.ini", "setup.py", "requirements.txt", "pytest.ini", "pytest.toml",
    "ruff.toml", ".ruff.toml", ".flake8", "mypy.ini", ".mypy.ini", "pyrightconfig.json",
];

pub const ECOSYSTEMS: &[Ecosystem] = &[
    Ecosystem { name: "cargo", manifests: &["Cargo.toml"], is_language: true, offers: offers::cargo },
    Ecosystem { name: "node", manifests: &["package.json"], is_language: true, offers: node::offers },
    Ecosystem { name: "python", manifests: PYTHON_FILES, is_language: true, offers: python::offers },
    Ecosystem { name: "go", manifests: &["go.mod"], is_language: true, offers: offers::go },
    Ecosystem { name: "maven", manifests: &["pom.xml"], is_language: true, offers: offers::maven },
    Ecosystem { name: "gradle", manifests: GRADLE_FILES, is_language: true, offers: offers::gradle },
    Ecosystem { name: "make", manifests: MAKEFILES, is_language: false, offers: tasks::make },
    Ecosystem { name: "just", manifests: JUSTFILES, is_language: false, offers: tasks::just },
];

/// A build tool's arguments for each kind of check that it has.
pub type Arguments = &'static [(Kind, &'static str)];

pub const CARGO: Arguments = &[
    (Tests, "test"),
    (Build, "build"),
    (Lint, "clippy --all-targets -- -D warnings"),
    (Types, "check --all-targets"),
];
/// Only with `-v` does Go tell of tests that passed or were skipped.
pub const GO: Arguments =
    &[(Tests, "test ./... -v"), (Build, "build ./..."), (Lint, "vet ./..."), (Types, "build ./...")];
pub const GOLANGCI_FILES: &[&str] = &[".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"];
pub const MAVEN: Arguments = &[(Tests, "test"), (Build, "package -DskipTests"), (Types, "test-compile")];
pub const GRADLE: Arguments = &[(Tests, "test"), (Build, "assemble"), (Types, "testClasses")];

/// The names of scripts and targets for a kind of check, best first.
#[rustfmt::skip]
pub fn task_names(kind: Kind) -> &'static [&'static str] {
    match kind {
        Tests => &["test", "tests", "test:all", "test-all", "test:ci"],
        Build => &["build", "compile"],
        Lint => &["lint", "lint:check", "lint-check", "check:lint", "eslint", "clippy"],
        Types => &[
            "typecheck", "type-check", "type_check", "check-types", "check:types", "types:check", "test:types",
            "lint:types", "tsc", "mypy",
        ],
    }
}

/// Package managers by their lock files.
pub const NODE_LOCKS: &[(&str, &str)] = &[
    ("pnpm", "pnpm-lock.yaml"),
    ("pnpm", "pnpm-workspace.yaml"),
    ("yarn", "yarn.lock"),
    ("bun", "bun.lock"),
    ("bun", "bun.lockb"),
    ("npm", "package-lock.json"),
];
/// Package managers, and how each starts an installed tool without fetching one.
pub const NODE_EXEC: &[(&str, &str)] =
    &[("npm", "npx --no-install"), ("pnpm", "pnpm exec"), ("yarn", "yarn run"), ("bun", "bun run")];
/// Tools that can run without a script: the kind, the package and the command.
pub const NODE_TOOLS: &[(Kind, &str, &str)] = &[
    (Tests, "jest", "jest"),
    (Tests, "vitest", "vitest run"),
    (Tests, "mocha", "mocha"),
    (Lint, "eslint", "eslint ."),
    (Types, "typescript", "tsc --noEmit"),
];

/// A Python tool: the kind, the command, and the files that only it reads.
pub const PYTHON_TOOLS: &[(Kind, &str, &[&str])] = &[
    (Lint, "ruff check", &["ruff.toml", ".ruff.toml"]),
    (Lint, "flake8", &[".flake8"]),
    (Types, "mypy .", &["mypy.ini", ".mypy.ini"]),
    (Types, "pyright", &["pyrightconfig.json"]),
];
pub const PYTEST_FILES: &[&str] = &["pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"];

/// Programs that do no checking. A script of nothing else is a placeholder.
pub const IDLE: &[&str] = &["echo", "printf", "exit", "true", "false", ":"];
/// Flags with which a runner never ends.
pub const WATCHING: &[&str] = &["--watch", "--watchAll", "--watch=true", "--watchAll=true"];

/// What launchers print when the script or tool is not there.
const NOT_THERE: &[&str] = &[
    "Missing script:",
    "Could not read package.json",
    "npx canceled due to missing packages",
    "ERR_PNPM_NO_SCRIPT",
    "error Command \"",
    "Couldn't find a script named",
    "error: Script not found",
    "error: no such command:",
    "is not installed for the toolchain",
    "could not find `Cargo.toml`",
    ": No module named pytest",
    "error: Failed to spawn:",
    "Command not found:",
    "does not contain recipe",
    "] Error 127",
    "is not recognized as an internal or external command",
];

/// Whether a line of output says that the check itself is missing.
pub fn could_not_start(line: &str) -> bool {
    // A missing prerequisite is a fault in the build, not a missing target.
    NOT_THERE.iter().any(|sign| line.contains(sign))
        || line.contains("No rule to make target") && !line.contains("needed by")
}

/// The words by which a command is seen to act on the outside world.
#[rustfmt::skip]
pub mod words {
    /// Words that run the command after them.
    pub const WRAPPERS: &[&str] = &[
        "sudo", "env", "time", "timeout", "nice", "nohup", "exec", "command", "xargs", "npx", "bunx", "pnpx", "uvx",
        "cross-env", "dotenv", "c8", "nyc", "source", ".", "!", "{", "if", "then", "else", "do", "while", "until",
        "sh", "bash", "zsh", "pwsh", "python", "python3", "node", "tsx", "ts-node", "ruby", "eval",
    ];
    /// Pairs of words that do.
    pub const WRAPPER_PAIRS: &[[&str; 2]] = &[
        ["uv", "run"], ["poetry", "run"], ["pipenv", "run"], ["pdm", "run"], ["coverage", "run"],
        ["bundle", "exec"], ["npm", "exec"], ["pnpm", "exec"], ["pnpm", "dlx"], ["yarn", "exec"], ["yarn", "dlx"],
    ];
    /// Flags whose next word is a value, not a command or a task.
    pub const VALUE_FLAGS: &[&str] = &[
        "-C", "-c", "-f", "-n", "-p", "-u", "-x", "-P", "-pl", "--filter", "--prefix", "--workspace", "--cwd", "--dir",
        "--tests", "--context", "--namespace", "--profile", "--project", "--region", "--config", "--configuration",
        "--with", "--extra", "--group", "--python",
    ];
    /// What acts, as a subcommand or in the name of a script or task.
    pub const ACTS: &[&str] = &[
        "deploy", "redeploy", "undeploy", "publish", "unpublish", "push", "release", "apply", "destroy", "upload",
        "ship", "provision", "promote", "rollback",
    ];
    /// What only looks, in the same places.
    pub const LOOKS: &[&str] = &[
        "test", "tests", "check", "lint", "verify", "validate", "dry", "plan", "status", "diff", "get", "describe",
        "view", "list", "ls", "show", "log", "logs", "wait", "grep", "template", "smoke",
    ];
    /// Flags that make any command harmless.
    pub const REHEARSALS: &[&str] =
        &["--dry-run", "--dryrun", "--dry-run=client", "--dry-run=server", "--dry-run=true", "--check", "--help"];
    /// Programs whose arguments are only files and patterns.
    pub const READERS: &[&str] = &[
        "pytest", "unittest", "jest", "vitest", "mocha", "rspec", "bats", "ctest", "eslint", "ruff", "flake8", "mypy",
        "pyright", "tsc", "shellcheck", "yamllint", "grep", "rg", "find", "ls", "cat", "diff", "test", "[", "echo",
        "printf", "cd", "mkdir", "touch", "cp", "mv", "wc",
    ];
    /// Programs for which every argument is a task.
    pub const TASK_RUNNERS: &[&str] =
        &["make", "gmake", "mvn", "mvnw", "gradle", "gradlew", "rake", "task", "run-s", "run-p", "npm-run-all"];
    /// Programs with further subcommands that act, among their first three words.
    pub const SUBCOMMANDS: &[(&[&str], &[&str])] = &[
        (&["kubectl", "oc"], &["create", "delete", "patch", "replace", "scale", "set", "restart", "undo", "drain"]),
        (&["helm"], &["install", "upgrade", "uninstall", "delete"]),
        (&["pulumi", "railway"], &["up"]),
        (&["gh", "glab"], &["create", "merge", "close", "delete", "comment"]),
        (&["aws", "gcloud", "gsutil", "az"], &["create", "delete", "update", "put", "terminate", "sync", "cp", "rm"]),
        (&["docker", "podman", "dotnet", "prisma", "terraform", "tofu", "terragrunt", "cap", "netlify"], &[]),
    ];
    /// Programs that act when given one of these arguments, or always if there are none.
    pub const ARGUMENTS: &[(&[&str], &[&str])] = &[
        (&["curl", "wget", "http"], &[
            "POST", "PUT", "PATCH", "DELETE", "-XPOST", "-XPUT", "-XPATCH", "-XDELETE", "-d", "--data", "--data-raw",
            "--data-binary", "--data-urlencode", "--json", "-F", "--form", "--upload-file", "--post-data",
        ]),
        (&["docker", "podman"], &["--push"]),
        (&["vercel"], &["--prod"]),
        (&["scp", "ansible-playbook", "gh-pages"], &[]),
    ];
}
