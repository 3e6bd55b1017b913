//! Tells a command that checks from one that acts on the outside world.

use crate::shell::{self, Feed, VALUE_FLAGS};

/// The longest line that is read.
const LINE_LIMIT: usize = 16 << 10;
/// Words that act, as a subcommand or in the name of a script or task.
#[rustfmt::skip]
const ACTS: &[&str] = &[
    "deploy", "redeploy", "undeploy", "publish", "unpublish", "push", "release", "apply", "destroy", "upload",
    "ship", "provision", "promote", "rollback",
];
/// Words that only look, in the same places.
#[rustfmt::skip]
const LOOKS: &[&str] = &[
    "test", "tests", "check", "lint", "verify", "validate", "dry", "plan", "status", "diff", "get", "describe",
    "view", "list", "ls", "show", "log", "logs", "wait", "grep", "template", "smoke",
];
/// Flags that make any command harmless.
#[rustfmt::skip]
const REHEARSALS: &[&str] =
    &["--dry-run", "--dryrun", "--dry-run=client", "--dry-run=server", "--dry-run=true", "--check", "--help"];
/// Programs whose arguments are only files and patterns.
#[rustfmt::skip]
const READERS: &[&str] = &[
    "pytest", "unittest", "jest", "vitest", "mocha", "rspec", "bats", "ctest", "eslint", "ruff", "flake8", "mypy",
    "pyright", "tsc", "shellcheck", "yamllint", "grep", "rg", "find", "ls", "cat", "diff", "test", "[", "echo",
    "printf", "cd", "mkdir", "touch", "cp", "mv", "wc",
];
/// Programs for which every argument is a task.
#[rustfmt::skip]
const TASK_RUNNERS: &[&str] =
    &["make", "gmake", "mvn", "mvnw", "gradle", "gradlew", "rake", "task", "run-s", "run-p", "npm-run-all"];
/// Programs with further subcommands that act, among their first three words.
#[rustfmt::skip]
const SUBCOMMANDS: &[(&[&str], &[&str])] = &[
    (&["kubectl", "oc"], &["create", "delete", "patch", "replace", "scale", "set", "restart", "undo", "drain"]),
    (&["helm"], &["install", "upgrade", "uninstall", "delete"]),
    (&["pulumi", "railway"], &["up"]),
    (&["gh", "glab"], &["create", "merge", "close", "delete", "comment"]),
    (&["aws", "gcloud", "gsutil", "az"], &["create", "delete", "update", "put", "terminate", "sync", "cp", "rm"]),
    (&["docker", "podman", "dotnet", "prisma", "terraform", "tofu", "terragrunt", "cap", "netlify"], &[]),
];
/// Programs that act when given one of these arguments, or always if there are none.
#[rustfmt::skip]
const ARGUMENTS: &[(&[&str], &[&str])] = &[
    (&["curl", "wget", "http"], &[
        "POST", "PUT", "PATCH", "DELETE", "-XPOST", "-XPUT", "-XPATCH", "-XDELETE", "-d", "--data", "--data-raw",
        "--data-binary", "--data-urlencode", "--json", "-F", "--form", "--upload-file", "--post-data",
    ]),
    (&["docker", "podman"], &["--push"]),
    (&["vercel"], &["--prod"]),
    (&["scp", "ansible-playbook", "gh-pages"], &[]),
];

/// Whether a shell line plainly deploys, pushes, publishes, applies, releases or destroys.
///
/// This catches slips, not disguises: it does not open scripts. A line over 16 KiB is taken to act.
pub fn acts_on_the_world(line: &str) -> bool {
    line.len() > LINE_LIMIT
        || shell::programs(line, Feed::Whole).iter().any(|words| reaches_out(words) || wipes(words))
}

/// Whether one command acts beyond this machine. Deleting is left out, since a build may clear its own output.
pub(super) fn reaches_out(words: &[String]) -> bool {
    let [program, arguments @ ..] = words else { return false };
    let program = program.as_str();
    let given = |flags: &[&str]| {
        let is = |word: &str| {
            flags.contains(&word) || word.split_once('=').is_some_and(|(_, value)| flags.contains(&value))
        };
        arguments.iter().any(|word| is(word))
    };
    if READERS.contains(&program) || given(REHEARSALS) {
        return false;
    }
    if names_an_act(program)
        || ARGUMENTS
            .iter()
            .any(|(programs, flags)| programs.contains(&program) && (flags.is_empty() || given(flags)))
        || program == "rsync" && arguments.last().is_some_and(|target| target.contains(':'))
    {
        return true;
    }
    let operands = operands(arguments);
    if TASK_RUNNERS.contains(&program) {
        return operands.iter().any(|task| names_an_act(task));
    }
    if let Some((_, more)) = SUBCOMMANDS.iter().find(|(programs, _)| programs.contains(&program)) {
        let acts = |word: &str| {
            ACTS.contains(&word) || word.split('-').next().is_some_and(|verb| more.contains(&verb))
        };
        // `release` is as often the thing looked at, so the word after it decides.
        let mut words = operands.iter().take(3).filter(|&&word| word != "release");
        return words.find(|word| acts(word) || LOOKS.contains(word)).is_some_and(|word| acts(word));
    }
    match operands[..] {
        ["run" | "run-script" | "npm", task, ..]
        | ["workspace", _, "run", task, ..]
        | ["workspace", _, task, ..] => names_an_act(task),
        [task, ..] => !task.contains(['/', '.']) && names_an_act(task),
        [] => false,
    }
}

/// The arguments that are neither flags nor their values.
fn operands(arguments: &[String]) -> Vec<&str> {
    let mut words = arguments.iter().map(String::as_str).take_while(|&word| word != "--");
    let mut operands = Vec::new();
    while let Some(word) = words.next() {
        if VALUE_FLAGS.contains(&word) {
            words.next();
        } else if !word.starts_with(['-', '+']) && !word.contains('=') {
            operands.push(word);
        }
    }
    operands
}

/// Whether the name of a script or task, such as `deploy:prod` or `publishPlugin`, says that it acts.
fn names_an_act(name: &str) -> bool {
    let spaced: String =
        name.chars().flat_map(|c| [c.is_uppercase().then_some(' '), Some(c)]).flatten().collect();
    let spaced = spaced.to_lowercase();
    let words: Vec<&str> =
        spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.split(|&word| word == "and").any(|words| {
        let Some(at) = words.iter().position(|word| ACTS.contains(word)) else { return false };
        // `test:deploy` tests, but `deploy:test` deploys to a place of that name.
        let looks =
            words.iter().enumerate().any(|(i, word)| LOOKS.contains(word) && (i < at || *word != "test"));
        let profile = words[at] == "release"
            && words.iter().any(|word| matches!(*word, "build" | "assemble" | "bundle"));
        !looks && !profile && words[..at] != ["pre"]
    })
}

/// Whether one command throws files away for good.
fn wipes(words: &[String]) -> bool {
    let has = |long: &str, short: &[char]| {
        words.iter().any(|word| {
            word == long || word.starts_with('-') && !word.starts_with("--") && word.contains(short)
        })
    };
    match (words[0].as_str(), operands(&words[1..]).first()) {
        ("rm", _) => has("--recursive", &['r', 'R']),
        ("git", Some(&"reset")) => has("--hard", &[]),
        ("git", Some(&"clean")) => has("--force", &['f']) && !has("--dry-run", &['n']),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ACTING: &str = "git push; git -C app push origin test; terraform apply -auto-approve; npm publish
        terraform -chdir=infra destroy; kubectl -n prod apply -f k8s; kubectl delete pod x; ./deploy.sh
        bash -x scripts/deploy-prod.sh; python3 tools/publish.py; make deploy; make -j4 test deploy; just release
        npm run deploy:prod; yarn deploy:test; pnpm --filter web run deploy; ./test-and-deploy.sh; rm -rf build
        rm -r -f x; curl -X POST https://example.com; curl --request=DELETE example.com; curl -d a=1 example.com
        cargo test && cargo publish; sudo -u app env A=1 fly deploy; sh -c 'make && git push'; docker push a/b
        docker buildx build --push .; helm upgrade --install a b; gh release create v1; gh pr merge 3; pulumi up
        aws s3 sync . s3://b; gcloud run deploy x; ./gradlew publishToSonatype; mvn clean deploy; twine upload dist/*
        npx semantic-release; uv run twine upload x; echo $(git push); git push --dry-run && git push; vercel --prod
        git reset --hard; ssh host ./deploy.sh; rsync -a . host:/srv; kubectl apply --dry-run=none -f x
        npx prisma migrate deploy; cargo +nightly publish; aws ec2 terminate-instances";
    const CHECKING: &str = "pytest tests/test_deploy.py; cargo build --release; cargo test push; npm test -- deploy
        git push --dry-run; npm publish --dry-run; kubectl apply --dry-run=client -f x; terraform plan; pytest deploy
        terraform validate; kubectl get deploy; kubectl rollout status deploy/web; gh release view v1; helm lint .
        npm run test:deploy; npm run build:release; ./gradlew assembleRelease; ./target/release/app; make -C deploy test
        ./scripts/test_deploy.sh; make release-check; grep -r 'git push' docs; echo \"a && git push\"; just test push
        curl -fsS http://localhost:3000/health; go test ./deploy/...; python -m pytest -k publish; git apply --check p
        cargo test --profile release; cd deploy && make test; node --test deploy.test.js; docker build -t release .
        ./gradlew test --tests DeployTest; git diff --exit-code; rm -f out.log; git clean -fn; make pre-push; true";

    fn each(list: &str) -> impl Iterator<Item = &str> {
        list.split([';', '\n']).map(str::trim)
    }

    #[test]
    fn commands_that_act_are_told_from_those_that_check() {
        assert_eq!(each(ACTING).filter(|line| !acts_on_the_world(line)).collect::<Vec<_>>(), [""; 0]);
        assert_eq!(each(CHECKING).filter(|line| acts_on_the_world(line)).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn odd_lines_are_read_and_endless_ones_refused() {
        for line in ["", "'", "\\", "&&", "-x", "sh -c", "A=1", "''", "é=é é"] {
            assert!(!acts_on_the_world(line), "{line}");
        }
        assert!(acts_on_the_world(&"true;".repeat(4000)));
    }
}
