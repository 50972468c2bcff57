package io.jccl.array;

import io.jccl.api.Box;
import io.jccl.api.Communicator;
import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.Span;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Saves and loads a distributed array as one file in NumPy's {@code .npy} format. The file does not record how the
 * array was split, so any number of ranks can load it, and so can {@code numpy.load}.
 *
 * {@snippet :
 * Grid grid = Grid.of(world.size(), new int[] {0, 0}, new boolean[2]);
 * Box mine = grid.box(world.rank(), 512, 512);
 * double[] field = new double[(int) mine.count()];
 * Path checkpoint = Path.of("field.npy");
 * if (world.broadcast(Files.exists(checkpoint), 0)) {
 *     Npy.load(world, checkpoint, Span.of(field), mine);
 * }
 * Npy.save(world, checkpoint, Span.of(field), mine);
 * }
 *
 * <p>A rank's span holds its box in row-major order. It may be any span, such as the {@link Span#box} of a field
 * without its ghost cells. Whatever the boxes' shapes, ranks pass the data between them so that each reads or writes
 * long stretches of the file, through at most 12 MiB of buffers. Neither the file nor a box is limited to 2 GiB.
 *
 * <h2 id="types">Types</h2>
 *
 * <p>Each {@link DataType} is NumPy's type of the same name, and nothing is converted. NumPy's {@code bool} loads as
 * {@link DataType#UINT8}, and so into a {@code boolean[]}, which is saved as {@code uint8}. NumPy has no
 * {@link DataType#BFLOAT16}: save and load its bits through {@code span.as(DataType.UINT16)}.
 *
 * <h2 id="failures">Failures</h2>
 *
 * <p>Every rank gives the same path, on a file system that all hosts share. If a call fails on one rank, it throws on
 * every rank, with that rank's number and cause, and the communicator stays usable:
 *
 * <ul>
 * <li>{@link IllegalArgumentException} for a bad argument, for ranks that disagree on the path, type or shape, and for
 *     a file that does not hold the array asked for: another type or shape, a cut file, an {@code .npz}, an object or
 *     structured array, or a damaged header.
 * <li>{@link UncheckedIOException} if the file cannot be read or written, or if ranks do not see the same file. Its
 *     cause is a {@link NoSuchFileException} if the file or its directory is missing.
 * </ul>
 *
 * <p>If a rank dies, the others get a {@link JcclException}, as from any collective. An interrupt does not end a call,
 * and the thread's flag stays set. No call meets the program's own messages.
 */
public final class Npy {
    private Npy() {}

    /**
     * Writes the array that the ranks hold between them. Collective. On return the file is whole, and synced to the disk
     * with its directory. If the disk fills up or a rank dies before then, the old file stays whole.
     *
     * <p>The ranks write a hidden file in the same directory, which then takes the old one's place and permissions, so
     * the disk needs room for both. If a killed job leaves the hidden file, the next save to that path removes it. A
     * symbolic link stays, and the file that it names is replaced. A read-only file is refused.
     *
     * @param communicator the ranks that hold the array
     * @param path the file, in a directory that exists. No {@code .npy} is added to its name
     * @param data this rank's elements, as many as its box has
     * @param box this rank's part, which may be empty. The boxes must hold each element exactly once, except that an
     *     array with no axes is taken from rank 0
     * @throws IllegalArgumentException if the boxes do not tile the array, or {@code data} does not fit its box
     * @throws UncheckedIOException if the file cannot be written, or some rank does not see its directory
     */
    public static void save(Communicator communicator, Path path, Span data, Box box) {
        NpyCall.save(communicator, path, data, box, TwoPhaseIo.Sizes.DEFAULT);
    }

    /**
     * Reads a box of the file's array on each rank. Collective. The file may be in either byte order, in C or Fortran
     * order, and of format version 1 to 3. Parts of it that no rank wants are skipped.
     *
     * <p>The file is checked before {@code data} is touched. Only a read that fails midway leaves it with undefined
     * contents.
     *
     * @param communicator the ranks that load, which need not be as many as those that saved
     * @param path the file
     * @param data gets the box in row-major order, whatever the file's order. It has the file's {@link #type}
     * @param box any part of an array of the file's {@link #shape}. Boxes may be empty, overlap, or leave gaps
     * @throws IllegalArgumentException if the file does not hold a whole array of this type and shape, or {@code data}
     *     does not fit its box
     * @throws UncheckedIOException if the file cannot be read, or ranks do not see the same one
     */
    public static void load(Communicator communicator, Path path, Span data, Box box) {
        NpyCall.load(communicator, path, data, box, TwoPhaseIo.Sizes.DEFAULT);
    }

    /**
     * {@return the length of each axis of a file's array, as NumPy gives them} It reads only the header, and does not
     * communicate.
     *
     * @throws IllegalArgumentException if the file does not hold an array that {@link #load} can read
     * @throws UncheckedIOException if the file cannot be read
     */
    public static long[] shape(Path path) {
        return NpyCall.header(path).shape();
    }

    /**
     * {@return the <a href="#types">type</a> of a file's elements} It reads only the header, and does not communicate.
     *
     * @throws IllegalArgumentException if the file does not hold an array that {@link #load} can read
     * @throws UncheckedIOException if the file cannot be read
     */
    public static DataType type(Path path) {
        return NpyCall.header(path).type();
    }
}
