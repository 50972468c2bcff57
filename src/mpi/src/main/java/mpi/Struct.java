package mpi;

import io.jccl.mpicore.Basic;
import io.jccl.mpicore.TypeMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lays out a struct field by field, with no padding but what {@link #setOffset} makes. Each {@code add} returns the field's
 * offset in bytes, by which a subclass of {@link Data} reads and writes it.
 */
@SuppressWarnings("TypeParameterUnusedInFormals") // mpi.jar's signatures.
public abstract class Struct {
    private static final ByteBuffer NO_BYTES = ByteBuffer.allocate(0);

    private final List<TypeMap> fields = new ArrayList<>();
    private final List<Long> offsets = new ArrayList<>();
    private int end;
    private @Nullable Datatype type;

    /** {@return the distance in bytes from one struct to the next} */
    public final int getExtent() throws MPIException {
        return (int) committed().map.extent();
    }

    /** {@return the committed datatype} No field may be added afterwards. */
    public final Datatype getType() throws MPIException {
        return committed();
    }

    /** {@return a new view of the subclass's kind} */
    protected abstract Data newData();

    public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
        return getData(buffer, 0);
    }

    /** {@return a view of the struct at this index} */
    public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
        return viewAt(buffer, index * getExtent());
    }

    public final <T extends Data> T getData(byte[] array) throws MPIException {
        return getData(array, 0);
    }

    public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
        return getData(MPI.slice(array, 0), index);
    }

    /** Puts the next field at this offset in bytes. */
    public final Struct setOffset(int offset) {
        if (offset < end) {
            throw new IllegalArgumentException(
                    "the offset " + offset + " lies within the fields so far; give " + end + " or more");
        }
        end = offset;
        return this;
    }

    public final int addByte() {
        return addByte(1);
    }

    public final int addByte(int count) {
        return add(Basic.BYTE.map, count);
    }

    public final int addChar() {
        return addChar(1);
    }

    public final int addChar(int count) {
        return add(Basic.CHAR.map, count);
    }

    public final int addShort() {
        return addShort(1);
    }

    public final int addShort(int count) {
        return add(Basic.SHORT.map, count);
    }

    public final int addInt() {
        return addInt(1);
    }

    public final int addInt(int count) {
        return add(Basic.INT.map, count);
    }

    public final int addLong() {
        return addLong(1);
    }

    public final int addLong(int count) {
        return add(Basic.LONG.map, count);
    }

    public final int addFloat() {
        return addFloat(1);
    }

    public final int addFloat(int count) {
        return add(Basic.FLOAT.map, count);
    }

    public final int addDouble() {
        return addDouble(1);
    }

    public final int addDouble(int count) {
        return add(Basic.DOUBLE.map, count);
    }

    public final int addStruct(Struct struct) throws MPIException {
        return addStruct(struct, 1);
    }

    public final int addStruct(Struct struct, int count) throws MPIException {
        return addData(struct.getType(), count);
    }

    public final int addData(Datatype field) throws MPIException {
        return addData(field, 1);
    }

    public final int addData(Datatype field, int count) throws MPIException {
        return add(Errors.get(() -> Datatype.mapOf(field)), count);
    }

    private int add(TypeMap field, int count) {
        if (type != null) {
            throw new AssertionError("this struct's datatype has been made; add all fields before using it");
        }
        int offset = end;
        fields.add(field.times(count));
        offsets.add((long) offset);
        end += (int) (count * field.extent());
        return offset;
    }

    private synchronized Datatype committed() {
        if (type == null) {
            TypeMap.Builder all = new TypeMap.Builder(fields.size());
            for (int i = 0; i < fields.size(); i++) {
                all.add(offsets.get(i), fields.get(i), 1);
            }
            type = new Datatype(all.build(), Datatype.BYTE, true);
        }
        return type;
    }

    @SuppressWarnings("unchecked") // The subclass has said what its views are.
    private <T extends Data> T viewAt(ByteBuffer buffer, int offset) {
        Data data = newData();
        data.buffer = buffer;
        data.start = offset;
        return (T) data;
    }

    /** One struct in a buffer. A second argument is an index into a field of several elements. */
    public abstract class Data {
        private ByteBuffer buffer = NO_BYTES;
        private int start;

        /** {@return the buffer from this struct on} */
        public final ByteBuffer getBuffer() {
            return MPI.slice(buffer, start);
        }

        protected final byte getByte(int field) {
            return getByte(field, 0);
        }

        protected final byte getByte(int field, int index) {
            return buffer.get(start + field + index * Byte.BYTES);
        }

        protected final void putByte(int field, byte value) {
            putByte(field, 0, value);
        }

        protected final void putByte(int field, int index, byte value) {
            buffer.put(start + field + index * Byte.BYTES, value);
        }

        protected final char getChar(int field) {
            return getChar(field, 0);
        }

        protected final char getChar(int field, int index) {
            return buffer.getChar(start + field + index * Character.BYTES);
        }

        protected final void putChar(int field, char value) {
            putChar(field, 0, value);
        }

        protected final void putChar(int field, int index, char value) {
            buffer.putChar(start + field + index * Character.BYTES, value);
        }

        protected final short getShort(int field) {
            return getShort(field, 0);
        }

        protected final short getShort(int field, int index) {
            return buffer.getShort(start + field + index * Short.BYTES);
        }

        protected final void putShort(int field, short value) {
            putShort(field, 0, value);
        }

        protected final void putShort(int field, int index, short value) {
            buffer.putShort(start + field + index * Short.BYTES, value);
        }

        protected final int getInt(int field) {
            return getInt(field, 0);
        }

        protected final int getInt(int field, int index) {
            return buffer.getInt(start + field + index * Integer.BYTES);
        }

        protected final void putInt(int field, int value) {
            putInt(field, 0, value);
        }

        protected final void putInt(int field, int index, int value) {
            buffer.putInt(start + field + index * Integer.BYTES, value);
        }

        protected final long getLong(int field) {
            return getLong(field, 0);
        }

        protected final long getLong(int field, int index) {
            return buffer.getLong(start + field + index * Long.BYTES);
        }

        protected final void putLong(int field, long value) {
            putLong(field, 0, value);
        }

        protected final void putLong(int field, int index, long value) {
            buffer.putLong(start + field + index * Long.BYTES, value);
        }

        protected final float getFloat(int field) {
            return getFloat(field, 0);
        }

        protected final float getFloat(int field, int index) {
            return buffer.getFloat(start + field + index * Float.BYTES);
        }

        protected final void putFloat(int field, float value) {
            putFloat(field, 0, value);
        }

        protected final void putFloat(int field, int index, float value) {
            buffer.putFloat(start + field + index * Float.BYTES, value);
        }

        protected final double getDouble(int field) {
            return getDouble(field, 0);
        }

        protected final double getDouble(int field, int index) {
            return buffer.getDouble(start + field + index * Double.BYTES);
        }

        protected final void putDouble(int field, double value) {
            putDouble(field, 0, value);
        }

        protected final void putDouble(int field, int index, double value) {
            buffer.putDouble(start + field + index * Double.BYTES, value);
        }

        protected final <S extends Struct, D extends Data> D getData(S struct, int field) {
            return getData(struct, field, 0);
        }

        protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index) {
            Struct inner = struct;
            return inner.viewAt(
                    buffer, start + field + index * (int) inner.committed().map.extent());
        }

        protected final ByteBuffer getBuffer(Datatype fieldType, int field) {
            return MPI.slice(buffer, start + field);
        }

        protected final ByteBuffer getBuffer(Datatype fieldType, int field, int index) throws MPIException {
            return getBuffer(fieldType, field + index * (int) fieldType.map.extent());
        }
    }
}
