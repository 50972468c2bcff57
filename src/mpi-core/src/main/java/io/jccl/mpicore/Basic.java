package io.jccl.mpicore;

import io.jccl.api.DataType;
import java.lang.reflect.Array;

/** The predefined datatypes of both dialects. */
public enum Basic {
    /** Open MPI's byte, which it reduces as unsigned. */
    BYTE(Family.INTEGER, byte.class, DataType.UINT8),
    SIGNED_BYTE(Family.INTEGER, byte.class, DataType.INT8),
    CHAR(Family.INTEGER, char.class, DataType.UINT16),
    SHORT(Family.INTEGER, short.class, DataType.INT16),
    BOOLEAN(Family.INTEGER, boolean.class, DataType.UINT8),
    INT(Family.INTEGER, int.class, DataType.INT32),
    LONG(Family.INTEGER, long.class, DataType.INT64),
    FLOAT(Family.FLOATING, float.class, DataType.FLOAT32),
    DOUBLE(Family.FLOATING, double.class, DataType.FLOAT64),
    PACKED(Family.OPAQUE, byte.class, DataType.UINT8),

    /** The 8 bytes that stand for an object in a message. No other datatype travels as {@code FLOAT16}, so a mix-up is caught. */
    OBJECT(Family.OPAQUE, long.class, TypeMap.primitive(DataType.FLOAT16, 4)),

    FLOAT_COMPLEX(Family.COMPLEX, float.class, TypeMap.primitive(DataType.FLOAT32, 2)),
    DOUBLE_COMPLEX(Family.COMPLEX, double.class, TypeMap.primitive(DataType.FLOAT64, 2)),

    INT2(INT, INT),
    SHORT2(SHORT, SHORT),
    LONG2(LONG, LONG),
    FLOAT2(FLOAT, FLOAT),
    DOUBLE2(DOUBLE, DOUBLE),
    SHORT_INT(SHORT, INT),
    LONG_INT(LONG, INT),
    FLOAT_INT(FLOAT, INT),
    DOUBLE_INT(DOUBLE, INT);

    /** Decides which predefined ops apply. A pair is a value and its index, for {@code MINLOC} and {@code MAXLOC}. */
    enum Family {
        INTEGER,
        FLOATING,
        COMPLEX,
        PAIR,
        OPAQUE
    }

    @SuppressWarnings("ImmutableEnumChecker") // A map changes only its cache.
    public final TypeMap map;

    final Family family;

    /** The types of a pair's two members. For any other, both are the type of its primitives. */
    final DataType value;

    final DataType index;

    private final Class<?> primitive;

    Basic(Family family, Class<?> primitive, DataType type) {
        this(family, primitive, TypeMap.primitive(type, 1));
    }

    Basic(Family family, Class<?> primitive, TypeMap map) {
        this.family = family;
        this.primitive = primitive;
        this.map = map;
        this.value = map.type;
        this.index = map.type;
    }

    /** A pair is padded as C would pad it. */
    Basic(Basic value, Basic index) {
        this.family = Family.PAIR;
        this.primitive = value == index ? value.primitive : byte.class;
        this.map = new TypeMap.Builder(2)
                .add(0, value.map, 1)
                .add(Math.max(value.map.bytes, index.map.bytes), index.map, 1)
                .build();
        this.value = value.value;
        this.index = index.value;
    }

    /** The class of the arrays that hold it. */
    public Class<?> arrayClass() {
        return primitive.arrayType();
    }

    public Object newArray(int length) {
        return Array.newInstance(primitive, length);
    }
}
