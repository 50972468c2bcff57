package io.jccl.array;

import static io.jccl.array.NpyHeader.MAGIC;
import static io.jccl.array.NpyHeader.MAX_AXES;
import static io.jccl.array.NpyHeader.NATIVE_ORDER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.jccl.api.DataType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the {@link NpyHeader} of a file that may hold anything, and explains what is wrong with one that it refuses. */
final class NpyHeaderReader {
    private static final int LONG_PREFIX_BYTES = 12;
    private static final int MAX_DICTIONARY_BYTES = 1 << 20;
    private static final Pattern ENTRY =
            Pattern.compile("\\s*+['\"](\\w++)['\"]\\s*+:\\s*+('[^']*+'|\"[^\"]*+\"|\\([^()]*+\\)|\\w++)\\s*+(?:,|$)");
    private static final Pattern STRUCTURED = Pattern.compile("['\"]descr['\"]\\s*+:\\s*+\\[");
    private static final Pattern DESCR = Pattern.compile("['\"]([<>=|]?)(.*)['\"]");
    /** Python 2 wrote an L after a long number. */
    private static final Pattern LENGTH = Pattern.compile("\\s*+(\\d{1,40})L?\\s*+");

    private NpyHeaderReader() {}

    /** Throws {@link IllegalArgumentException} unless the file holds a whole array of a type that jccl has. */
    static NpyHeader read(SteadyFile file) throws IOException {
        try {
            return parse(file, file.sizeBytes());
        } catch (IllegalArgumentException refusal) {
            throw new IllegalArgumentException(file.path() + " " + refusal.getMessage(), refusal);
        }
    }

    private static NpyHeader parse(SteadyFile file, long fileBytes) throws IOException {
        byte[] prefix = new byte[(int) Math.min(LONG_PREFIX_BYTES, fileBytes)];
        file.read(MemorySegment.ofArray(prefix), 0);
        checkMagic(new String(prefix, ISO_8859_1));
        checkLength(fileBytes, LONG_PREFIX_BYTES);

        int version = prefix[MAGIC.length()];
        if (version < 1 || version > 3 || prefix[MAGIC.length() + 1] != 0) {
            throw new IllegalArgumentException("has format version " + (version & 0xFF) + "."
                    + (prefix[MAGIC.length() + 1] & 0xFF) + ", but only 1.0, 2.0 and 3.0 are known");
        }
        ByteBuffer length =
                ByteBuffer.wrap(prefix).order(ByteOrder.LITTLE_ENDIAN).position(MAGIC.length() + 2);
        long dictionaryBytes = version == 1 ? length.getChar() : Integer.toUnsignedLong(length.getInt());
        if (dictionaryBytes > MAX_DICTIONARY_BYTES) {
            throw damaged("it claims " + dictionaryBytes + " bytes, and the limit is " + MAX_DICTIONARY_BYTES);
        }
        int lengthBytes = length.position() + (int) dictionaryBytes;
        checkLength(fileBytes, lengthBytes);

        // Version 3 is UTF-8, but only the field names of structured arrays go beyond ASCII.
        byte[] dictionary = new byte[(int) dictionaryBytes];
        file.read(MemorySegment.ofArray(dictionary), length.position());
        NpyHeader header = fromEntries(entries(new String(dictionary, ISO_8859_1)), lengthBytes);
        checkLength(
                fileBytes,
                lengthBytes + Arrays.stream(header.shape()).reduce(header.type().byteSize(), (a, b) -> a * b));
        return header;
    }

    private static void checkMagic(String start) {
        if (start.isEmpty()) {
            throw new IllegalArgumentException("is empty; copy or save it again");
        } else if (start.startsWith("PK\3\4") || start.startsWith("PK\5\6")) {
            throw new IllegalArgumentException(
                    "is an .npz archive; unzip it and load one of its .npy files, or write it with numpy.save");
        } else if (start.startsWith("\u001f\u008b")) {
            throw new IllegalArgumentException("is compressed with gzip; unpack it first");
        } else if (!start.startsWith(MAGIC) && !MAGIC.startsWith(start)) {
            throw new IllegalArgumentException(
                    "is not an .npy file, for it does not start with \\x93NUMPY; write it with numpy.save or Npy.save");
        }
    }

    private static void checkLength(long fileBytes, long neededBytes) {
        if (fileBytes < neededBytes) {
            throw new IllegalArgumentException("is cut short: it has " + fileBytes + " bytes, but needs at least "
                    + neededBytes + "; copy or save it again");
        }
    }

    private static Map<String, String> entries(String dictionary) {
        if (STRUCTURED.matcher(dictionary).find()) {
            throw new IllegalArgumentException("holds a structured array; save each field as an array of its own");
        }
        String text = dictionary.strip();
        if (!text.startsWith("{") || !text.endsWith("}")) {
            throw damaged(quoted(text) + " is not a dictionary");
        } else if (!dictionary.endsWith("\n")) {
            throw damaged("no newline ends it, as after a transfer in text mode");
        }
        String body = text.substring(1, text.length() - 1).strip();
        Map<String, String> entries = new HashMap<>();
        Matcher entry = ENTRY.matcher(body);
        for (int at = 0; at < body.length(); at = entry.end()) {
            if (!entry.region(at, body.length()).lookingAt() || entries.put(entry.group(1), entry.group(2)) != null) {
                throw damaged("it makes no sense from " + quoted(body.substring(at)));
            }
        }
        if (!entries.keySet().equals(Set.of("descr", "fortran_order", "shape"))) {
            throw damaged("the keys of " + quoted(text) + " are not descr, fortran_order and shape");
        }
        return entries;
    }

    private static NpyHeader fromEntries(Map<String, String> entries, int lengthBytes) {
        String descrText = entries.getOrDefault("descr", "");
        Matcher descr = DESCR.matcher(descrText);
        if (!descr.matches()) {
            throw damaged("descr is " + quoted(descrText) + ", which names no type");
        }
        DataType type = typeOf(descr.group(2));
        boolean swapped = type.byteSize() > 1 && descr.group(1).equals(NATIVE_ORDER.equals("<") ? ">" : "<");

        String order = entries.getOrDefault("fortran_order", "");
        if (!order.equals("True") && !order.equals("False")) {
            throw damaged("fortran_order is " + quoted(order) + ", not True or False");
        }
        return new NpyHeader(
                type, swapped, order.equals("True"), shapeOf(entries.getOrDefault("shape", ""), type), lengthBytes);
    }

    private static long[] shapeOf(String tuple, DataType type) {
        if (!tuple.startsWith("(")) {
            throw damaged("shape is " + quoted(tuple) + ", not a tuple");
        }
        List<String> parts =
                new ArrayList<>(List.of(tuple.substring(1, tuple.length() - 1).split(",", -1)));
        if (parts.getLast().isBlank()) {
            parts.removeLast();
        }
        if (parts.size() > MAX_AXES) {
            throw damaged("shape has " + parts.size() + " axes, but NumPy allows " + MAX_AXES);
        }
        long[] shape = new long[parts.size()];
        for (int axis = 0; axis < shape.length; axis++) {
            Matcher length = LENGTH.matcher(parts.get(axis));
            if (!length.matches()) {
                throw damaged("shape is " + quoted(tuple) + ", not whole numbers of 0 or more");
            }
            shape[axis] = new BigInteger(length.group(1))
                    .min(BigInteger.valueOf(Long.MAX_VALUE))
                    .longValue();
        }
        if (!NpyHeader.isAddressable(type, shape)) {
            throw damaged("shape is " + quoted(tuple) + ", of over 2^62 bytes");
        }
        return shape;
    }

    private static DataType typeOf(String code) {
        for (DataType type : DataType.values()) {
            if (code.equals(NpyHeader.codeOf(type))) {
                return type;
            }
        }
        if (code.equals("b1") || code.equals("?")) {
            return DataType.UINT8;
        } else if (code.startsWith("O")) {
            throw new IllegalArgumentException(
                    "holds an object array, which is a Python pickle; convert it to numbers with astype, and save that");
        } else if (code.startsWith("c")) {
            throw new IllegalArgumentException("holds complex numbers (" + quoted(code)
                    + "), which no DataType has; save numpy.stack([a.real, a.imag], axis=-1) instead");
        }
        throw new IllegalArgumentException("holds NumPy's type " + quoted(code)
                + ", which no DataType has; convert it with astype to integers or floats of at most 64 bits");
    }

    private static IllegalArgumentException damaged(String cause) {
        return new IllegalArgumentException("has a damaged header: " + cause + "; copy or save it again");
    }

    /** A damaged header may be long, and hold anything. */
    private static String quoted(String text) {
        String start = text.length() > 80 ? text.substring(0, 80) + "..." : text;
        return "\"" + start.replaceAll("[^ -~]", "?") + "\"";
    }
}
