package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Nothing that is public outside {@code io.jccl.internal} changes by accident: the listing must change with it. */
class PublicApiTest {
    private static final Path LISTING = Path.of("src/test/resources/public-api.txt");

    @Test
    void matchesItsListing() throws IOException {
        List<String> actual = new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .withImportOption(location -> !location.contains("-tests.jar"))
                        .importPackages("io.jccl")
                        .stream()
                        .filter(type -> !type.getPackageName().startsWith("io.jccl.internal"))
                        .map(JavaClass::reflect)
                        .filter(type -> isVisible(type.getModifiers()))
                        .flatMap(PublicApiTest::describe)
                        .map(line -> line.replaceAll("(java\\.(lang|util|nio|time)|io\\.jccl)(\\.[a-z]+)*\\.", ""))
                        .sorted()
                        .toList();
        Files.write(Path.of("target/public-api.txt"), actual);

        assertThat(actual)
                .as("target/public-api.txt against " + LISTING)
                .containsExactlyElementsOf(Files.readAllLines(LISTING));
        assertThat(actual).noneMatch(line -> line.matches(".*\\b(Operator|ProvedPlan)\\b.*"));
    }

    private static Stream<String> describe(Class<?> type) {
        Stream<String> executables = Stream.<Executable[]>of(type.getDeclaredConstructors(), type.getDeclaredMethods())
                .flatMap(Stream::of)
                .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
                .map(Executable::toGenericString);
        Stream<String> fields = Stream.of(type.getDeclaredFields())
                .filter(field -> isVisible(field.getModifiers()))
                .map(Field::toGenericString);
        String parents = Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                .map(Class::getName)
                .toList()
                .toString();
        return Stream.of(Stream.of(type.toGenericString() + " " + parents), executables, fields)
                .flatMap(lines -> lines)
                .map(line -> type.getName() + ": " + line);
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }
}
