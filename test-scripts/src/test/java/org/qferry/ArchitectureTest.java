package org.qferry;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.qferry.model.Dialect;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.qferry");

  private static final String[] IMPURE_HALF = {
    "org.qferry.engine.builtin..",
    "org.qferry.engine.cluster..",
    "org.qferry.engine.launch..",
    "org.qferry.engine.store..",
    "org.qferry.engine.slurm.."
  };

  @Test
  void importsPointOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("model")
        .definedBy("org.qferry.model..")
        .layer("grammars")
        .definedBy("org.qferry.grammars..")
        .layer("translators")
        .definedBy("org.qferry.translators..")
        .layer("engine")
        .definedBy("org.qferry.engine..")
        .layer("shims")
        .definedBy("org.qferry.shims..")
        .layer("cli")
        .definedBy("org.qferry.cli..")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("shims")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("engine")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("translators")
        .mayOnlyBeAccessedByLayers("cli", "shims", "engine")
        .whereLayer("grammars")
        .mayOnlyBeAccessedByLayers("cli", "shims", "engine", "translators")
        .check(PRODUCT);
  }

  @Test
  void ofTheEngineOnlyTheJobLaunchAndSlurmReadOrWriteADialect() {
    noClasses()
        .that()
        .resideInAPackage("org.qferry.engine..")
        .and()
        .resideOutsideOfPackages("org.qferry.engine.launch..", "org.qferry.engine.slurm..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.qferry.translators..", "org.qferry.grammars..")
        .check(PRODUCT);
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
        .resideInAPackage("org.qferry.engine..")
        .and()
        .resideOutsideOfPackages(IMPURE_HALF)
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
