package io.jccl.internal.connection.shm;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.jccl.internal.concurrent.Threads;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Hands a nameless file to peers that cannot open it through {@code /proc}, as they are in another user or PID namespace.
 *
 * <p>The owner listens on an abstract Unix socket, to which anyone may send. User ids prove nothing there, since a user namespace
 * shows all that it does not map as one. So each side gives a random password from the {@link #ticket}, which only ranks are told. A
 * peer sends one end of a socket pair, and the file comes back on that; if the owner refuses or dies, the pair closes.
 */
public final class FileOffer implements AutoCloseable {
    /** What a ticket says if no other process can use it. */
    private static final String NO_TICKET = "";

    // The words of a ticket.
    private static final int NETWORK = 0;
    private static final int SOCKET = 1;
    private static final int PEER_PASSWORD = 2;
    private static final int OWNER_PASSWORD = 3;

    private static final int RANDOM_BYTES = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    private String ticket = NO_TICKET;
    private int socket = UnixSockets.NO_DESCRIPTOR;
    private @Nullable Thread server;
    private volatile boolean closed;

    private FileOffer() {}

    /** Offers a file of this process, which must stay open until the offer is closed. */
    public static FileOffer of(SharedHeap.Handle file) {
        FileOffer offer = new FileOffer();
        try {
            String[] words = {networkNamespace(), "jccl-" + randomWord(), randomWord(), randomWord()};
            offer.socket = UnixSockets.bind(words[SOCKET]);
            offer.ticket = String.join(" ", words);
            offer.server = Threads.startDaemon("jccl-file-offer", () -> offer.serve(file.descriptor(), words));
        } catch (IOException noSockets) {
            // The ticket stays empty, and the peers report that they cannot reach the file.
        }
        return offer;
    }

    /** What a peer needs to fetch the file. It is a secret of the job. */
    public String ticket() {
        return ticket;
    }

    /**
     * Fetches a peer's file, or returns null if it cannot be reached. One thread fetches at a time, since {@link HeapFile#adopt} must
     * not see the descriptor that another has just received.
     */
    static synchronized @Nullable HeapFile fetch(String ticket, String name) {
        String[] words = ticket.split(" ", -1);
        try {
            // In another network namespace the socket's name is free,
            // so a stranger could take it and learn the password.
            int descriptor = words[NETWORK].equals(networkNamespace()) ? request(words) : UnixSockets.NO_DESCRIPTOR;
            if (descriptor == UnixSockets.NO_DESCRIPTOR) {
                return null;
            }
            RandomAccessFile file;
            try {
                file = HeapFile.reopen(descriptor);
            } finally {
                UnixSockets.close(descriptor);
            }
            return HeapFile.adopt(file, name);
        } catch (IOException unreachable) {
            return null;
        }
    }

    @Override
    public void close() {
        closed = true;
        synchronized (this) {
            if (socket != UnixSockets.NO_DESCRIPTOR) {
                UnixSockets.shutDown(socket);
            }
        }
        if (server != null) {
            Threads.join(server);
        }
    }

    private static int request(String[] words) throws IOException {
        int[] ends = UnixSockets.pair();
        try {
            try {
                int owner = UnixSockets.connect(words[SOCKET]);
                try {
                    UnixSockets.send(owner, words[PEER_PASSWORD].getBytes(US_ASCII), ends[1]);
                } finally {
                    UnixSockets.close(owner);
                }
            } finally {
                UnixSockets.close(ends[1]);
            }
            return UnixSockets.receive(ends[0], words[OWNER_PASSWORD].getBytes(US_ASCII));
        } finally {
            UnixSockets.close(ends[0]);
        }
    }

    private void serve(int file, String[] words) {
        try {
            while (!closed) {
                int peer = UnixSockets.receive(socket, words[PEER_PASSWORD].getBytes(US_ASCII));
                if (peer != UnixSockets.NO_DESCRIPTOR) {
                    try {
                        UnixSockets.send(peer, words[OWNER_PASSWORD].getBytes(US_ASCII), file);
                    } finally {
                        UnixSockets.close(peer);
                    }
                }
            }
        } catch (IOException broken) {
            // Closing the socket ends the wait of every peer, and they report it.
        } finally {
            synchronized (this) {
                UnixSockets.close(socket);
                socket = UnixSockets.NO_DESCRIPTOR;
            }
        }
    }

    private static String networkNamespace() throws IOException {
        return Files.readSymbolicLink(Path.of("/proc/self/ns/net")).toString();
    }

    private static String randomWord() {
        byte[] bytes = new byte[RANDOM_BYTES];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
