package org.qferry;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.qferry.cluster.Rights;
import org.qferry.model.Dialect;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.qferry");

  /** Each module's top package, and those of the other modules that it may use. */
  private static final Map<String, String> MAY_USE =
      Map.ofEntries(
          Map.entry("model", ""),
          Map.entry("grammars", "model"),
          Map.entry("dialects", "model grammars"),
          Map.entry("output", "model dialects"),
          Map.entry("scripts", "model grammars dialects output"),
          Map.entry("sites", "model grammars dialects output"),
          Map.entry("scheduler", "model"),
          Map.entry("cluster", "model dialects scheduler"),
          Map.entry("local", "model dialects scheduler cluster"),
          Map.entry("slurm", "model grammars dialects scripts sites scheduler cluster"),
          Map.entry("shims", "model grammars dialects scripts"),
          Map.entry(
              "migration", "model grammars dialects output scripts sites scheduler cluster slurm"),
          Map.entry("server", "model dialects scheduler cluster local slurm shims"));

  @Test
  void importsPointOneWay() {
    MAY_USE.forEach(
        (module, others) ->
            noClasses()
                .that()
                .resideInAPackage("org.qferry." + module + "..")
                .should()
                .dependOnClassesThat(
                    resideInAnyPackage("org.qferry..")
                        .and(
                            resideOutsideOfPackages(
                                Stream.of((module + " " + others).split(" "))
                                    .map(name -> "org.qferry." + name + "..")
                                    .toArray(String[]::new))))
                .check(PRODUCT));
  }

  @Test
  void noPackagesDependOnEachOther() {
    slices().matching("org.qferry.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  /** The exceptions say which dialect a marker, a file, a log or a command belongs to. */
  @Test
  void codeThatServesAllDialectsAsksTheirProfiles() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "..torque..", "..maui..", "..lsf..", "..grammars.directive", "..migration.history")
        .and()
        // The compiler's own classes for a switch, which must name every dialect.
        .haveNameNotMatching(
            ".*[$][0-9]+|.*[.](Dialect|FileKind|CommandFamily|ScriptRun|SbatchDirectives)")
        .should()
        .accessField(Dialect.class, "PBS")
        .orShould()
        .accessField(Dialect.class, "LSF")
        .check(PRODUCT);
  }

  @Test
  void onlyTheClusterJudgesACaller() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.qferry.cluster")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Rights.class)
        .check(PRODUCT);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(
            PRODUCT.stream()
                .filter(
                    each -> each.isTopLevelClass() && !each.getSimpleName().equals("package-info"))
                .map(JavaClass::getSimpleName))
        .doesNotHaveDuplicates();
  }

  @Test
  void antlrEndsInTheGrammars() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.qferry.grammars..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.antlr..")
        .check(PRODUCT);
  }

  @Test
  void theSchedulerKnowsNoDialectNoClockAndNoFile() {
    noClasses()
        .that()
        .resideInAPackage("org.qferry.scheduler..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("java.nio.file..", "java.sql..", "java.util.concurrent.."))
        .orShould()
        .accessClassesThat()
        .belongToAnyOf(Clock.class, Dialect.class)
        .orShould()
        .callMethod(Instant.class, "now")
        .check(PRODUCT);
  }

  @Test
  void onlyMainTouchesTheProcessesOwnWorld() {
    noClasses()
        .that()
        .doNotHaveFullyQualifiedName("org.qferry.cli.Main")
        .should()
        .accessField(System.class, "out")
        .orShould()
        .accessField(System.class, "err")
        .orShould()
        .accessField(System.class, "in")
        .orShould()
        .callMethod(System.class, "getenv")
        .orShould()
        .callMethod(System.class, "getenv", String.class)
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .check(PRODUCT);
  }

  @Test
  void everyPackageSaysWhatBelongsInIt() {
    assertThat(PRODUCT.stream().map(JavaClass::getPackage).distinct())
        .isNotEmpty()
        .allSatisfy(
            own ->
                assertThat(own.tryGetPackageInfo())
                    .as("package-info.java of " + own.getName())
                    .isPresent());
  }
}
