package io.jccl.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Box;
import io.jccl.api.DataType;
import io.jccl.api.Grid;
import io.jccl.api.Span;
import io.jccl.support.Jobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** NumPy is the judge of the format, both ways. */
@Tag("slow")
class NumPyTest {
    @TempDir
    Path directory;

    @Test
    void whatNumPySavesLoadsAndIsSavedAsNumPyWould() throws Exception {
        python("""
                import itertools
                types = 'bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64'.split()
                shapes = [(), (0,), (7,), (3, 0, 2), (5, 4), (3, 1, 4, 5)]
                cases = itertools.product(types, shapes, '<>', 'CF')
                for n, (name, shape, endian, order) in enumerate(cases):
                    values = np.random.default_rng(n).integers(0, 2 if name == 'bool' else 127, shape)
                    with open(f'{name}-{n}.npy', 'wb') as file:
                        array = np.array(values, np.dtype(name).newbyteorder(endian), order=order)
                        np.lib.format.write_array(file, array, (1 + n % 3, 0))
                """);
        List<Path> files;
        try (Stream<Path> listed = Files.list(directory)) {
            files = listed.filter(file -> file.toString().endsWith(".npy")).toList();
        }
        assertThat(files).hasSize(12 * 6 * 4);

        Jobs.run(3, world -> {
            for (Path file : files) {
                long[] shape = Npy.shape(file);
                DataType type = Npy.type(file);
                Box box = shape.length == 0
                        ? Box.of(shape, shape, shape)
                        : Grid.of(3, new int[shape.length], new boolean[shape.length])
                                .box(world.rank(), shape);
                Span data =
                        Span.of(new byte[(int) box.count() * type.byteSize()]).as(type);
                Npy.load(world, file, data, box);
                Npy.save(world, Path.of(file + ".again"), data, box);
            }
        });

        python("""
                import glob, io
                for name in glob.glob('*.npy'):
                    theirs, ours = np.load(name), np.load(name + '.again')
                    assert ours.dtype == np.dtype(name.split('-')[0].replace('bool', 'uint8')), name
                    assert ours.shape == theirs.shape and (ours == theirs).all(), name
                    expected = io.BytesIO()
                    np.save(expected, ours)
                    assert expected.getvalue() == open(name + '.again', 'rb').read(), name
                """);
    }

    @Test
    void otherFilesOfNumPysAreRefusedWithTheirCause() throws Exception {
        python("""
                np.savez('archive.npz', a=np.zeros(3))
                np.savez('none.npz')
                np.save('objects', np.array([{}, 1], object))
                np.save('fields', np.zeros(3, [('x', 'f8'), ('\\u03c1', 'i4')]))
                np.save('complex', np.zeros(3, complex))
                np.save('words', np.array(['a']))
                np.save('dates', np.zeros(3, 'datetime64[s]'))
                np.savetxt('text.npy', np.zeros(3))
                """);
        Map.of(
                        "archive.npz", "an .npz archive",
                        "none.npz", "an .npz archive",
                        "objects.npy", "object array",
                        "fields.npy", "structured array",
                        "complex.npy", "complex numbers",
                        "words.npy", "U1",
                        "dates.npy", "M8[s]",
                        "text.npy", "not an .npy file")
                .forEach((name, cause) -> assertThatThrownBy(() -> Npy.shape(directory.resolve(name)))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContainingAll(name, cause));
    }

    @Test
    void boolsLoadIntoABooleanArray() throws Exception {
        python("np.save('mask', np.array([True, False, True]))");
        Jobs.run(2, world -> {
            boolean[] mask = new boolean[3];
            Npy.load(world, directory.resolve("mask.npy"), Span.of(mask), RowMajor.whole(new long[] {3}));
            assertThat(mask).containsExactly(true, false, true);
        });
    }

    /** Debian's NumPy serves Debian's Python, which need not be the first on the path. */
    private void python(String program) throws IOException, InterruptedException {
        String choice = "p=/usr/bin/python3; $p -c 'import numpy' 2>/dev/null || p=python3; exec $p -c \"$0\"";
        Path log = directory.resolve("log");
        Process python = new ProcessBuilder("sh", "-c", choice, "import numpy as np\n" + program)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(python.waitFor(2, TimeUnit.MINUTES)).isTrue();
            assertThat(python.exitValue())
                    .as("Python, with the NumPy of native-config/setup --tests, said: %s", Files.readString(log))
                    .isZero();
        } finally {
            python.destroyForcibly();
        }
    }
}
