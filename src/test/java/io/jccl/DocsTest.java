package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.internal.settings.Setting;
import io.jccl.support.Algorithms;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs every Java snippet of the manual and the Javadoc, and keeps its lists in step with the code. */
class DocsTest {
    private static final String IMPORTS =
            "import io.jccl.*; import io.jccl.api.*; import io.jccl.array.*; import java.lang.foreign.*; import java.nio.*; import java.nio.file.*; import java.time.*; import java.util.*;\n";

    private static final Path API_SOURCES = Path.of("src/library/src/main/java/io/jccl");

    @TempDir
    Path folder;

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("README.md")),
                            docs.filter(page -> page.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    /** A whole program runs as one rank. Any other snippet is the body of each of two ranks, with {@code world} in scope. */
    @Test
    void everySnippetRuns() throws Exception {
        List<String> programs = new ArrayList<>();
        for (Path page : pages()) {
            for (Matcher snippet = Pattern.compile("```java(?: test)?\n(.*?)```", Pattern.DOTALL)
                            .matcher(Files.readString(page));
                    snippet.find(); ) {
                programs.add(
                        snippet.group().startsWith("```java test")
                                ? IMPORTS + "import org.junit.jupiter.api.*;\n" + snippet.group(1)
                                        + "void main() { new SumTest().everyRankGetsTheSum(); }"
                                : snippet.group(1).contains("void main(")
                                        ? snippet.group(1)
                                        : onTwoRanks(snippet.group(1)));
            }
        }
        assertThat(programs).hasSizeGreaterThan(5);
        compileAndRun(programs);
    }

    /** An example that starts MPI or loads a file is only compiled. The others run on two ranks. */
    @Test
    void everyJavadocExampleCompilesAndRuns() throws Exception {
        List<String> programs = new ArrayList<>();
        Pattern snippets = Pattern.compile("\\{@snippet :(.*?)(?:\n *\\* }\n(?= *\\*/?\n)|\\z)", Pattern.DOTALL);
        Pattern compiledOnly = Pattern.compile("Jccl\\.init|MPI\\.Init|Plan\\.load");
        try (Stream<Path> files = Files.list(API_SOURCES);
                Stream<Path> api = Files.list(API_SOURCES.resolve("api"));
                Stream<Path> arrays = Files.list(API_SOURCES.resolve("array"))) {
            for (Path file : Stream.concat(files, Stream.concat(api, arrays))
                    .filter(Files::isRegularFile)
                    .sorted()
                    .toList()) {
                for (Matcher snippet = snippets.matcher(Files.readString(file)); snippet.find(); ) {
                    String code = snippet.group(1).replaceAll("(?m)^ *\\*", "") + "\n";
                    programs.add(
                            compiledOnly.matcher(code).find()
                                    ? IMPORTS + "Communicator world; void main() {} void example() throws Exception {"
                                            + code + "}"
                                    : onTwoRanks(code));
                }
            }
        }
        assertThat(programs).hasSizeGreaterThan(15);
        compileAndRun(programs);
    }

    private static String onTwoRanks(String body) {
        return IMPORTS + "void main() { Jccl.runInThreads(2, Config.defaults().with(\"timeout\", \"60s\"), world -> {\n"
                + body + "}); }";
    }

    private void compileAndRun(List<String> programs) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", System.getProperty("java.class.path")));
        for (int i = 0; i < programs.size(); i++) {
            // A snippet's checkpoint would otherwise be left in the checkout.
            String program = programs.get(i).replace("field.npy", folder + "/field.npy");
            arguments.add(Files.writeString(folder.resolve("Snippet" + i + ".java"), program)
                    .toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            for (int i = 0; i < programs.size(); i++) {
                Class<?> program = loader.loadClass("Snippet" + i);
                java.lang.reflect.Constructor<?> constructor = program.getDeclaredConstructor();
                java.lang.reflect.Method main = program.getDeclaredMethod("main");
                constructor.setAccessible(true);
                main.setAccessible(true);
                main.invoke(constructor.newInstance());
            }
        }
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        for (Path page : pages()) {
            for (Matcher link = Pattern.compile("]\\(([^)#:]*)(?:#([^)]+))?\\)").matcher(Files.readString(page));
                    link.find(); ) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("a link in " + page).exists();
                if (link.group(2) != null) {
                    assertThat(anchorsOf(target)).as("a link in " + page).contains(link.group(2));
                }
            }
        }
    }

    private static List<String> anchorsOf(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.matches("#+ .*"))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("^#+ |[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Test
    void everySettingAndAlgorithmIsDescribed() throws IOException {
        assertThat(Files.readString(Path.of("docs/settings.md")))
                .contains(Stream.of(Setting.values())
                        .map(setting -> "`" + setting.key() + "`")
                        .toList());
        assertThat(Files.readString(Path.of("docs/algorithms.md")))
                .contains(Algorithms.names().stream()
                        .map(name -> "`" + name + "`")
                        .toList());
    }
}
