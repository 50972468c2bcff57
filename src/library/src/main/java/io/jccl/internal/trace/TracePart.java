package io.jccl.internal.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part of the trace file: its title, and blocks that hold its last {@link Tracer#MAX_EVENTS} events. Blocks of other ranks
 * lie between them, so none can move. Instead each is padded with spaces, and new events overwrite the oldest block. Every write
 * leaves the JSON complete, so that the file still opens if the rank is killed between writes.
 */
final class TracePart {
    private static final byte[] TAIL = "\n]}\n".getBytes(UTF_8);
    private static final int BLOCK_BYTES = 16 << 10;

    /** Room for the title to grow by the count of dropped events. */
    private static final int SPARE_TITLE_BYTES = 64;

    /** A stretch of the file. It names the rows that it uses, since any other block may be overwritten first. */
    private static final class Block {
        final long offset;
        final int capacityBytes;
        final Set<Integer> namedRows = new HashSet<>();
        int usedBytes;
        int events;

        Block(long offset, int capacityBytes) {
            this.offset = offset;
            this.capacityBytes = capacityBytes;
        }
    }

    private final TraceJson json;
    private final String title;

    /** The oldest first. */
    private final Deque<Block> filled = new ArrayDeque<>();

    private final Deque<Block> free = new ArrayDeque<>();

    /** Null until the part is in the file. */
    private @Nullable Block titleBlock;

    private byte[] writtenTitle = {};
    private long eventsInFile;

    TracePart(TraceJson json, String title) {
        this.json = json;
        this.title = title;
    }

    /**
     * Adds events to a file that the caller has locked.
     *
     * @param head how this job's file starts; any other file is replaced
     * @param recorded how many events the rank has had in all
     */
    void add(FileChannel file, byte[] head, Collection<Tracer.Event> events, long recorded) throws IOException {
        Block titled = findOrBegin(file, head);
        while (!filled.isEmpty() && eventsInFile + events.size() > Tracer.MAX_EVENTS) {
            Block oldest = filled.removeFirst();
            eventsInFile -= oldest.events;
            write(file, oldest.offset, padded(new byte[0], oldest.capacityBytes));
            free.add(new Block(oldest.offset, oldest.capacityBytes));
        }
        ByteArrayOutputStream unwritten = new ByteArrayOutputStream();
        for (Tracer.Event event : events) {
            Block block = filled.peekLast();
            byte[] text = json.event(event, block == null || !block.namedRows.contains(TraceJson.rowOf(event)));
            if (block == null || block.usedBytes + text.length > block.capacityBytes) {
                flush(file, unwritten);
                text = json.event(event, true);
                block = emptyBlock(file, text.length);
                filled.add(block);
            }
            unwritten.writeBytes(text);
            block.namedRows.add(TraceJson.rowOf(event));
            block.usedBytes += text.length;
            block.events++;
            eventsInFile++;
        }
        flush(file, unwritten);
        if (recorded > eventsInFile) {
            writtenTitle = json.title(title + " (" + (recorded - eventsInFile) + " earlier events dropped)");
            write(file, titled.offset, padded(writtenTitle, titled.capacityBytes));
        }
    }

    /** Returns the title's block. If the file has been replaced since the last write, the part begins anew. */
    private Block findOrBegin(FileChannel file, byte[] head) throws IOException {
        boolean continues = holds(file, 0, head);
        if (continues && titleBlock != null && holds(file, titleBlock.offset, writtenTitle)) {
            return titleBlock;
        }
        filled.clear();
        free.clear();
        eventsInFile = 0;
        if (!continues) {
            file.truncate(0);
        }
        writtenTitle = json.title(title);
        byte[] lead = continues ? new byte[] {','} : head;
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        text.writeBytes(lead);
        text.writeBytes(writtenTitle);
        long offset = append(file, padded(text.toByteArray(), text.size() + SPARE_TITLE_BYTES));
        titleBlock = new Block(offset + lead.length, writtenTitle.length + SPARE_TITLE_BYTES);
        return titleBlock;
    }

    private Block emptyBlock(FileChannel file, int minBytes) throws IOException {
        for (Iterator<Block> blocks = free.iterator(); blocks.hasNext(); ) {
            Block block = blocks.next();
            if (block.capacityBytes >= minBytes) {
                blocks.remove();
                return block;
            }
        }
        int bytes = Math.ceilDiv(minBytes, BLOCK_BYTES) * BLOCK_BYTES;
        return new Block(append(file, padded(new byte[0], bytes)), bytes);
    }

    /** Writes the events that were last added to the newest block. */
    private void flush(FileChannel file, ByteArrayOutputStream unwritten) throws IOException {
        if (unwritten.size() > 0) {
            Block block = filled.getLast();
            write(file, block.offset + block.usedBytes - unwritten.size(), unwritten.toByteArray());
            unwritten.reset();
        }
    }

    /** Puts text at the end of the array of events, and returns its offset. */
    private static long append(FileChannel file, byte[] text) throws IOException {
        long offset = Math.max(0, file.size() - TAIL.length);
        write(
                file,
                offset,
                ByteBuffer.allocate(text.length + TAIL.length)
                        .put(text)
                        .put(TAIL)
                        .array());
        return offset;
    }

    private static void write(FileChannel file, long offset, byte[] text) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(text);
        while (bytes.hasRemaining()) {
            file.write(bytes, offset + bytes.position());
        }
    }

    private static boolean holds(FileChannel file, long offset, byte[] text) throws IOException {
        return Arrays.equals(
                text, Channels.newInputStream(file.position(offset)).readNBytes(text.length));
    }

    private static byte[] padded(byte[] text, int bytes) {
        byte[] padded = Arrays.copyOf(text, bytes);
        Arrays.fill(padded, text.length, bytes, (byte) ' ');
        return padded;
    }
}
