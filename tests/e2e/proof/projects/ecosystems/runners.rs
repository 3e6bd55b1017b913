//! Runners that are also taken through a suite that does not load, and through runs of no test.

use super::world_with;
use crate::proof::{assert_ended, assert_goes_on, assert_has, assert_lacks, commit, with_runners};
use crate::rig::{Answer, World, program};

type File = (&'static str, &'static str);

struct Trial {
    /// A part of the command, and of the one for the test `tax` alone.
    check: &'static str,
    filter: &'static str,
    failing: &'static str,
    /// The file with the two tests, and the change to it that skips them.
    tests: File,
    skip: (&'static str, &'static str),
    /// A command that picks no test, and what is then said.
    nothing: (&'static str, &'static str),
}

const NO_TEST: &str = "without running a test";

fn with_builders(files: &[File]) -> World {
    let mut world = with_runners(world_with(files));
    let tools = program("pytest").parent().unwrap().with_file_name("builders");
    let own = [tools.join("lib/dotnet"), tools.join("bin")];
    let mut path: Vec<_> = std::env::split_paths(&world.env["PATH"]).collect();
    // Debian's Maven keeps to Debian's Java.
    path.splice(1..1, own.into_iter().filter(|_| files.iter().all(|(path, _)| *path != "pom.xml")));
    world.env.extend([
        ("PATH", std::env::join_paths(path).unwrap()),
        // Java does not take its home from HOME.
        ("GRADLE_USER_HOME", world.root.join("gradle").into()),
        // No server may outlive the test.
        ("GRADLE_OPTS", "-Dorg.gradle.daemon=false".into()),
        ("MSBUILDDISABLENODEREUSE", "1".into()),
        ("UseSharedCompilation", "false".into()),
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1".into()),
    ]);
    world.write(
        ".gitignore",
        "target\nbuild\n.gradle\nobj\nbin/Debug\ntest-results\nlog\ntmp\n*.lock\n*.cache\n",
    );
    commit(&world);
    world
}

/// Starts a loop, and claims at once that it is done.
fn claim(world: &World, condition: &str) -> Answer {
    world.prompt(&format!("loop until {condition}"));
    world.stop(&format!("<promise>{condition}</promise>"))
}

fn try_out(trial: Trial, files: &[File]) {
    let world = with_builders(&[files, &[trial.tests]].concat());
    let (path, text) = trial.tests;
    assert_has(&world.prompt("loop until the tax tests pass").shown, trial.filter);
    assert_ended(&world.stop("<promise>the tax tests pass</promise>"), "proven");

    assert_has(&world.prompt("loop until tests pass").shown, trial.check);
    let promise = || world.stop("<promise>tests pass</promise>");
    let refused = promise();
    assert_goes_on(&refused, &format!("Failing: {}", trial.failing));
    assert_has(&refused.shown, "1 failing");
    world.write(path, &format!("{text}\nbroken(\n"));
    assert_goes_on(&promise(), "did not load");
    world.write(path, text);
    world.write("value", "3");
    let proven = promise();
    assert_ended(&proven, "proven");
    assert_has(&proven.shown, "2 passed");

    world.write(path, &text.replace(trial.skip.0, trial.skip.1));
    commit(&world);
    let skipped = claim(&world, "tests pass");
    assert_ended(&skipped, "claimed");
    assert_has(&skipped.shown, NO_TEST);

    world.write(path, text);
    commit(&world);
    let unmatched = claim(&world, &format!("`{}` passes", trial.nothing.0));
    assert_lacks(&unmatched.shown, "ENDED: proven");
    assert_has(&(unmatched.shown + &unmatched.context), trial.nothing.1);
}

const JUNIT: File = (
    "src/test/java/ShopTest.java",
    "import java.nio.file.*;\nimport org.junit.*;\npublic class ShopTest {\n  @Test public void tax() {}\n  \
     @Test public void total() throws Exception { Assert.assertEquals(\"3\", Files.readString(Path.of(\"value\"))); }\n}\n",
);
/// Debian's packages are the only repository.
const OFFLINE: File = (".mvn/maven.config", "-o\n-Dmaven.repo.local=/usr/share/maven-repo\n");
const POM: &str = "<project><modelVersion>4.0.0</modelVersion>\
    <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>\
    <properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>\
    <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>\
    <build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>2.22.3</version></plugin>\
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.10.1</version></plugin></plugins></build></project>";
const GRADLE: File = (
    "build.gradle",
    "apply plugin: 'java'\n\
     dependencies { testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }\n",
);

#[test]
#[ignore = "needs --all-ecosystems"]
fn maven() {
    let trial = Trial {
        check: "mvn test",
        filter: "-Dtest=ShopTest#",
        failing: "ShopTest.total",
        tests: JUNIT,
        skip: ("@Test", "@Ignore @Test"),
        nothing: ("mvn -q test -Dtest=Absent -DfailIfNoTests=false", "ENDED: claimed"),
    };
    try_out(trial, &[("pom.xml", POM), OFFLINE]);
}

#[test]
#[ignore = "needs --all-ecosystems"]
fn some_tests_of_a_maven_module_find_the_module_beside_it() {
    let world = with_builders(&[("pom.xml", ""), OFFLINE]);
    let modules = "<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>";
    let named = |name: &str| POM.replace("<artifactId>shop", &format!("<artifactId>{name}"));
    let core =
        "<dependency><groupId>shop</groupId><artifactId>core</artifactId><version>1</version></dependency>";
    world.write("pom.xml", &POM.replace("<properties>", &format!("{modules}<properties>")));
    world.write("core/pom.xml", &named("core"));
    world.write("core/src/main/java/Core.java", "class Core {}");
    world.write("app/pom.xml", &named("app").replace("<dependencies>", &format!("<dependencies>{core}")));
    world.write(format!("app/{}", JUNIT.0), JUNIT.1);
    commit(&world);
    assert_ended(&claim(&world, "the tax tests pass"), "proven");
}

#[test]
#[ignore = "needs --all-ecosystems"]
fn gradle() {
    let trial = Trial {
        check: "gradle test",
        filter: "--tests",
        failing: "ShopTest.total",
        tests: JUNIT,
        skip: ("@Test", "@Ignore @Test"),
        nothing: ("gradle test --tests Absent", "No tests found"),
    };
    try_out(trial, &[GRADLE]);
}

#[test]
#[ignore = "needs --all-ecosystems"]
fn gradle_s_earlier_pass_proves_nothing() {
    let world = with_builders(&[GRADLE, JUNIT]);
    world.write("value", "3");
    world.ok("gradle", &["test"]);
    // Gradle does not know that a test reads this file.
    world.write("value", "0");
    assert_goes_on(&claim(&world, "tests pass"), "Failing: ShopTest.total");
}

/// The SDK has the test platform but no framework, so the project brings the least that it will take for one.
const ADAPTER: &str = r#"using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;
class FactAttribute : Attribute { public string Skip { get; set; } }
[FileExtension(".dll"), DefaultExecutorUri(Id), ExtensionUri(Id)]
public class Adapter : ITestDiscoverer, ITestExecutor {
  const string Id = "executor://shop";
  public void DiscoverTests(IEnumerable<string> s, IDiscoveryContext c, IMessageLogger l, ITestCaseDiscoverySink k) {}
  public void RunTests(IEnumerable<TestCase> t, IRunContext c, IFrameworkHandle h) {}
  public void Cancel() {}
  public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle) {
    var filter = context.GetTestCaseFilter(["FullyQualifiedName"], _ => TestCaseProperties.FullyQualifiedName);
    foreach (var method in typeof(ShopTests).GetMethods()) {
      if (Attribute.GetCustomAttribute(method, typeof(FactAttribute)) is not FactAttribute fact) continue;
      var test = new TestCase($"ShopTests.{method.Name}", new Uri(Id), sources.First());
      if (filter?.MatchTestCase(test, _ => test.FullyQualifiedName) == false) continue;
      var result = new TestResult(test) { Outcome = TestOutcome.Skipped, Duration = TimeSpan.FromMilliseconds(2) };
      try { if (fact.Skip == null) { method.Invoke(new ShopTests(), null); result.Outcome = TestOutcome.Passed; } }
      catch (Exception thrown) { result.Outcome = TestOutcome.Failed; result.ErrorMessage = thrown.InnerException.Message; }
      handle.RecordResult(result);
    }
  }
}"#;
const TEST_PROJECT: &str = r#"<Project Sdk="Microsoft.NET.Sdk">
<PropertyGroup><TargetFramework>net10.0</TargetFramework><IsTestProject>true</IsTestProject><ImplicitUsings>true</ImplicitUsings>
<GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles></PropertyGroup>
<ItemGroup><Reference Include="$(MSBuildExtensionsPath)Microsoft.VisualStudio.TestPlatform.ObjectModel.dll" />
<Reference Include="$(MSBuildExtensionsPath)testhost.dll" /></ItemGroup></Project>"#;
const NO_SOURCES: File =
    ("nuget.config", "<configuration><packageSources><clear /></packageSources></configuration>");

#[test]
#[ignore = "needs --all-ecosystems"]
fn dotnet() {
    let trial = Trial {
        check: "dotnet test",
        filter: "FullyQualifiedName~tax",
        failing: "ShopTests.Total",
        tests: (
            "ShopTests.cs",
            "public class ShopTests {\n  [Fact] public void Tax() {}\n  \
             [Fact] public void Total() { if (File.ReadAllText(\"../../../value\") != \"3\") throw new Exception(\"no\"); }\n}\n",
        ),
        skip: ("[Fact]", "[Fact(Skip = \"later\")]"),
        nothing: ("dotnet test --filter Absent", NO_TEST),
    };
    try_out(trial, &[("Shop.TestAdapter.csproj", TEST_PROJECT), ("Adapter.cs", ADAPTER), NO_SOURCES]);
}

#[test]
#[ignore = "needs --all-ecosystems"]
fn a_dotnet_solution_with_no_test_project_builds_but_proves_no_tests() {
    let world = with_builders(&[
        ("Shop.slnx", r#"<Solution><Project Path="Shop/Shop.csproj" /></Solution>"#),
        (
            "Shop/Shop.csproj",
            r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup></Project>"#,
        ),
        ("Shop/Cart.cs", "class Cart {"),
        NO_SOURCES,
    ]);
    assert_goes_on(&claim(&world, "it builds"), "error CS1513");
    world.write("Shop/Cart.cs", "class Cart { }\n");
    assert_ended(&world.stop("<promise>it builds</promise>"), "proven");
    assert_ended(&claim(&world, "tests pass"), "claimed");
}

#[test]
#[ignore = "needs --all-ecosystems"]
fn rails() {
    let trial = Trial {
        check: "bin/rails test",
        filter: "shop_test.rb -n",
        failing: "ShopTest#test_total",
        tests: (
            "test/shop_test.rb",
            "require_relative '../config/application'\nShop.initialize!\nrequire 'rails/test_help'\n\
             class ShopTest < ActiveSupport::TestCase\n  test 'tax' do assert true end\n  \
             test 'total' do assert_equal '3', File.read('value') end\nend\n",
        ),
        skip: ("assert", "skip; assert"),
        nothing: ("bin/rails test -n absent", NO_TEST),
    };
    let start = "#!/usr/bin/env ruby\nrequire 'pathname'\n\
        APP_PATH = File.expand_path('../config/application', __dir__)\nrequire 'rails/commands'\n";
    let application = "require 'rails'\nrequire 'rails/test_unit/railtie'\n\
        class Shop < Rails::Application\n  config.eager_load = false\nend\n";
    try_out(
        trial,
        &[("Gemfile", "gem 'railties'\n"), ("bin/rails", start), ("config/application.rb", application)],
    );
}

#[test]
#[ignore = "needs --all-ecosystems"]
fn composer() {
    let trial = Trial {
        check: "composer test",
        filter: "--filter",
        failing: "ShopTest::testTotal",
        tests: super::PHPUNIT,
        skip: ("{ $this", "{ $this->markTestSkipped(); $this"),
        nothing: ("composer test -- --filter absent", NO_TEST),
    };
    try_out(trial, &[("composer.json", r#"{"scripts": {"test": "phpunit tests"}}"#)]);
}

#[test]
#[ignore = "needs --all-ecosystems"]
fn ava() {
    let trial = Trial {
        check: "npm test",
        filter: "--match",
        failing: "total",
        tests: (
            "shop.test.js",
            "const test = require('ava');\ntest('tax', t => t.pass());\n\
             test('total', t => t.is(require('fs').readFileSync('value', 'utf8'), '3'));\n",
        ),
        skip: ("test(", "test.skip("),
        nothing: ("npm test -- --match absent", "find any matching tests"),
    };
    try_out(trial, &[("package.json", r#"{"scripts": {"test": "ava"}}"#)]);
}

#[test]
#[ignore = "needs --all-ecosystems"]
fn playwright() {
    let trial = Trial {
        check: "npm test",
        filter: "--grep",
        failing: "shop.spec.js › total",
        tests: (
            "shop.spec.js",
            "const { test, expect } = require('@playwright/test');\ntest('tax', () => {});\n\
             test('total', () => expect(require('fs').readFileSync('value', 'utf8')).toBe('3'));\n",
        ),
        skip: ("test(", "test.skip("),
        nothing: ("npm test -- --grep absent --pass-with-no-tests", NO_TEST),
    };
    try_out(trial, &[("package.json", r#"{"scripts": {"test": "playwright test"}}"#)]);
}

#[test]
#[ignore = "needs --all-ecosystems"]
fn nextest() {
    let trial = Trial {
        check: "make test",
        filter: "cargo test --no-fail-fast tax",
        failing: "shop total",
        tests: (
            "src/lib.rs",
            "#[test]\nfn tax() {}\n#[test]\nfn total() { assert_eq!(std::fs::read(\"value\").unwrap(), b\"3\"); }\n",
        ),
        skip: ("#[test]", "#[ignore]\n#[test]"),
        nothing: ("cargo nextest run --no-tests=pass absent", NO_TEST),
    };
    let manifest = "[package]\nname = \"shop\"\nedition = \"2021\"\n";
    try_out(trial, &[("Cargo.toml", manifest), ("Makefile", "test:\n\tcargo nextest run --no-tests=pass\n")]);
}
