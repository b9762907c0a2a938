package io.ghist;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayeringTest {
  /** From the top down. A package may use only itself and the rows below its own. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of("io.ghist.cli", "io.ghist.smile", "io.ghist.spark"),
          List.of("io.ghist", "io.ghist.boost"),
          List.of("io.ghist.parts"),
          List.of(
              "io.ghist.format",
              "io.ghist.quantile",
              "io.ghist.compute.cpu",
              "io.ghist.compute.opencl"),
          List.of("io.ghist.compute"),
          List.of("io.ghist.index"),
          List.of("io.ghist.data"),
          List.of("io.ghist.support"));

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importUrl(GHist.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void everyPackageHasALayer() {
    classes()
        .should()
        .resideInAnyPackage(topLayers(LAYERS.size()).toArray(String[]::new))
        .check(PRODUCT);
  }

  @Test
  void packagesUseOnlyLowerLayers() {
    for (int layer = 0; layer < LAYERS.size(); layer++) {
      for (String name : LAYERS.get(layer)) {
        String[] barred =
            topLayers(layer + 1).filter(other -> !other.equals(name)).toArray(String[]::new);
        noClasses()
            .that()
            .resideInAPackage(name)
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(barred)
            .allowEmptyShould(true)
            .check(PRODUCT);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "org.jocl.., io.ghist.compute.opencl",
    "org.apache.commons.cli.., io.ghist.cli",
    "smile.., io.ghist.smile",
    "org.apache.spark.., io.ghist.spark",
    "org.apache.hadoop.., io.ghist.spark",
    "scala.., io.ghist.spark"
  })
  void aLibraryStaysInItsPackage(String library, String home) {
    noClasses()
        .that()
        .resideOutsideOfPackage(home)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }

  private static Stream<String> topLayers(int count) {
    return LAYERS.stream().limit(count).flatMap(List::stream);
  }
}
