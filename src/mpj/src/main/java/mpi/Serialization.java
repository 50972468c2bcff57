package mpi;

import io.jccl.mpicore.ErrorClass;
import io.jccl.mpicore.Fault;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import org.jspecify.annotations.Nullable;

/** Turns the objects of one message into bytes and back. Objects that they share stay shared. */
final class Serialization {
    private Serialization() {}

    static byte[] write(@Nullable Object[] objects) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            // One by one, so that a serial filter need not allow Object[].
            out.writeInt(objects.length);
            for (Object object : objects) {
                out.writeObject(object);
            }
        } catch (NotSerializableException failure) {
            throw new Fault(
                    ErrorClass.TYPE,
                    "an object of class " + failure.getMessage()
                            + " cannot be sent; make that class Serializable, or its field transient",
                    failure);
        } catch (IOException failure) {
            throw new Fault(ErrorClass.TYPE, "an object cannot be serialized: " + failure, failure);
        }
        return bytes.toByteArray();
    }

    /** The stream applies the JVM's serial filter. */
    @SuppressWarnings("BanSerializableRead")
    static @Nullable Object[] read(byte[] bytes) {
        try (ObjectInputStream in = new ProgramInput(new ByteArrayInputStream(bytes))) {
            @Nullable Object[] objects = new Object[in.readInt()];
            for (int i = 0; i < objects.length; i++) {
                objects[i] = in.readObject();
            }
            return objects;
        } catch (IOException | ClassNotFoundException failure) {
            throw new Fault(
                    ErrorClass.TYPE,
                    "an object cannot be deserialized: " + failure
                            + "; every rank needs its class, and jdk.serialFilter must allow it",
                    failure);
        }
    }

    /** Finds classes as the program would. This jar's own loader does not see those of a source file that {@code java} runs. */
    private static final class ProgramInput extends ObjectInputStream {
        ProgramInput(InputStream in) throws IOException {
            super(in);
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass described) throws IOException, ClassNotFoundException {
            try {
                return Class.forName(
                        described.getName(), false, Thread.currentThread().getContextClassLoader());
            } catch (ClassNotFoundException notThere) {
                return super.resolveClass(described);
            }
        }
    }
}
