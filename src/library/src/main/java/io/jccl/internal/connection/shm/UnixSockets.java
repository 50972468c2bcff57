package io.jccl.internal.connection.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.jccl.internal.memory.Downcalls;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.security.MessageDigest;

/**
 * Unix sockets whose messages are a password and one open descriptor. The JDK's sockets can neither carry descriptors nor have
 * abstract names, which are no files. The numbers and layouts are those of 64-bit Linux.
 */
final class UnixSockets {
    static final int NO_DESCRIPTOR = -1;

    private static final short AF_UNIX = 1;
    private static final int SOCK_DGRAM = 2;
    private static final int SOCK_SEQPACKET = 5;
    private static final int SOCK_CLOEXEC = 0x80000;
    private static final int SOL_SOCKET = 1;
    private static final int SCM_RIGHTS = 1;
    private static final int SHUT_RDWR = 2;
    private static final int MSG_NOSIGNAL = 0x4000;
    private static final int MSG_CMSG_CLOEXEC = 0x40000000;

    // Offsets in struct msghdr, and its size.
    private static final int MSG_IOV = 16;
    private static final int MSG_IOVLEN = 24;
    private static final int MSG_CONTROL = 32;
    private static final int MSG_CONTROLLEN = 40;
    private static final int MSGHDR_BYTES = 56;

    // Offsets in struct cmsghdr. It has room for one descriptor, so the system closes any more that a stranger sends.
    private static final int CMSG_LEVEL = 8;
    private static final int CMSG_TYPE = 12;
    private static final int CMSG_DATA = 16;
    private static final int CMSG_BYTES = CMSG_DATA + Integer.BYTES;

    private UnixSockets() {}

    /** A socket that receives what is sent to an abstract name. */
    static int bind(String name) throws IOException {
        return open("bind", name);
    }

    /** A socket that sends to an abstract name. */
    static int connect(String name) throws IOException {
        return open("connect", name);
    }

    /** Two sockets that are connected to each other. A receive on one ends when the other is closed. */
    static int[] pair() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ends = arena.allocate(JAVA_INT, 2);
            call("socketpair", AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.address());
            return ends.toArray(JAVA_INT);
        }
    }

    static void send(int socket, byte[] password, int descriptor) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment control = arena.allocate(CMSG_BYTES, Long.BYTES);
            control.set(JAVA_LONG, 0, CMSG_BYTES);
            control.set(JAVA_INT, CMSG_LEVEL, SOL_SOCKET);
            control.set(JAVA_INT, CMSG_TYPE, SCM_RIGHTS);
            control.set(JAVA_INT, CMSG_DATA, descriptor);
            call("sendmsg", socket, header(arena, arena.allocateFrom(JAVA_BYTE, password), control), MSG_NOSIGNAL, 0);
        }
    }

    /** Waits for a message, and returns its descriptor; {@link #NO_DESCRIPTOR} if it lacks the password, or the socket has ended. */
    static int receive(int socket, byte[] password) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment given = arena.allocate(password.length);
            MemorySegment control = arena.allocate(CMSG_BYTES, Long.BYTES);
            int bytes = call("recvmsg", socket, header(arena, given, control), MSG_CMSG_CLOEXEC, 0);
            if (control.get(JAVA_LONG, 0) != CMSG_BYTES || control.get(JAVA_INT, CMSG_TYPE) != SCM_RIGHTS) {
                return NO_DESCRIPTOR;
            }
            int descriptor = control.get(JAVA_INT, CMSG_DATA);
            if (bytes == password.length && MessageDigest.isEqual(password, given.toArray(JAVA_BYTE))) {
                return descriptor;
            }
            close(descriptor);
            return NO_DESCRIPTOR;
        }
    }

    /** Wakes a thread that waits in {@link #receive}, which closing the socket would not. */
    static void shutDown(int socket) {
        Downcalls.call(Downcalls.function("shutdown"), socket, SHUT_RDWR);
    }

    static void close(int descriptor) {
        Downcalls.call(Downcalls.function("close"), descriptor);
    }

    private static int open(String bindOrConnect, String name) throws IOException {
        int socket = call("socket", AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, 0);
        try (Arena arena = Arena.ofConfined()) {
            // A struct sockaddr_un. A path that starts with a zero is abstract.
            MemorySegment address = arena.allocate(Short.BYTES + 1 + name.length() + 1L, Short.BYTES);
            address.set(JAVA_SHORT, 0, AF_UNIX);
            address.setString(Short.BYTES + 1, name);
            call(bindOrConnect, socket, address.address(), address.byteSize() - 1, 0);
            return socket;
        } catch (IOException failure) {
            close(socket);
            throw failure;
        }
    }

    /** The address of a struct msghdr. */
    private static long header(Arena arena, MemorySegment data, MemorySegment control) {
        MemorySegment header = arena.allocate(MSGHDR_BYTES, Long.BYTES);
        header.set(
                JAVA_LONG,
                MSG_IOV,
                arena.allocateFrom(JAVA_LONG, data.address(), data.byteSize()).address());
        header.set(JAVA_LONG, MSG_IOVLEN, 1);
        header.set(JAVA_LONG, MSG_CONTROL, control.address());
        header.set(JAVA_LONG, MSG_CONTROLLEN, control.byteSize());
        return header.address();
    }

    private static int call(String function, long a, long b, long c, long d) throws IOException {
        int result = (int) Downcalls.call(Downcalls.function(function), a, b, c, d, 0, 0, 0);
        if (result < 0) {
            throw new IOException(function + " failed on a Unix socket");
        }
        return result;
    }
}
