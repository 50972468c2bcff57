package io.jccl.internal.plan.parse;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value of a JSON or XML file that knows its line and its key, so that every complaint about it can name both. */
public final class Node {
    private static final Object REPEATED = new Object();

    private final String name;
    private final int line;

    /** A map of nodes, a list of nodes, or the text of anything else. */
    private final Object content;

    private final Speller speller;

    Node(String name, int line, Object content, Speller speller) {
        this.name = name;
        this.line = line;
        this.content = content;
        this.speller = speller;
    }

    int line() {
        return line;
    }

    public @Nullable Node optional(String key) {
        if (!(content instanceof Map<?, ?> fields)) {
            throw fault("must be an object in braces");
        }
        Node field = (Node) fields.get(key);
        if (field != null && field.content.equals(REPEATED)) {
            throw field.fault("is given twice; keep one");
        }
        return field;
    }

    public Node get(String key) {
        Node field = optional(key);
        if (field == null) {
            throw Refusal.invalid("line " + line + ": \"" + key + "\" is missing");
        }
        return field;
    }

    public boolean has(String key) {
        return content instanceof Map<?, ?> fields && fields.containsKey(key);
    }

    /** For files where a misspelt key would silently change the meaning. */
    public void refuseKeysOtherThan(List<String> keys) {
        for (Object field : content instanceof Map<?, ?> fields ? fields.values() : List.of()) {
            if (field instanceof Node node && !keys.contains(node.name)) {
                throw node.fault("is not a known key; the nearest is \"" + speller.nearest(node.name, keys) + "\"");
            }
        }
    }

    @SuppressWarnings("unchecked")
    public List<Node> items() {
        if (!(content instanceof List<?> items)) {
            throw fault("must be a list in brackets");
        }
        return (List<Node>) items;
    }

    /** The items of a list that may be absent. */
    public List<Node> itemsOf(String key) {
        Node list = optional(key);
        return list == null ? List.of() : list.items();
    }

    public String text() {
        if (!(content instanceof String text)) {
            throw fault("must be a single value, not a list or an object");
        }
        return text;
    }

    /** One of these words, in any letter case. */
    public String oneOf(List<String> words) {
        String word = text().strip().toLowerCase(Locale.ROOT);
        if (!words.contains(word)) {
            throw fault("cannot be " + Refusal.quoted(text()) + "; the nearest of " + String.join(", ", words)
                    + " is \"" + speller.nearest(word, words) + "\"");
        }
        return word;
    }

    public boolean isTrue() {
        return List.of("true", "yes", "1").contains(oneOf(List.of("true", "false", "yes", "no", "1", "0")));
    }

    public int integer(int least, int most) {
        long value = wholeNumber();
        if (value < least || value > most) {
            throw fault("is " + Refusal.quoted(text()) + ", but must be from " + least + " to " + most);
        }
        return (int) value;
    }

    /** An item of {@code table}, by position. */
    <T> T entryOf(List<T> table, String tableName) {
        long position = wholeNumber();
        if (position < 0 || position >= table.size()) {
            throw fault("is " + Refusal.quoted(text()) + ", but " + tableName + " has "
                    + (table.size() == 1 ? "1 entry" : table.size() + " entries"));
        }
        return table.get((int) position);
    }

    /**
     * The value as a whole number, clamped to a {@code long}. It accepts 16.0 and exponents, which tools that store
     * numbers as doubles write.
     */
    public long wholeNumber() {
        String text = text().strip();
        if (text.matches("-?\\d{1,40}(\\.\\d{1,40})?([eE][-+]?\\d{1,2})?")) {
            BigDecimal number = new BigDecimal(text).stripTrailingZeros();
            if (number.scale() <= 0) {
                return number.toBigInteger().bitLength() < Long.SIZE
                        ? number.longValue()
                        : number.signum() * Long.MAX_VALUE;
            }
        }
        throw fault("must be a whole number, not " + Refusal.quoted(text));
    }

    public Refusal fault(String complaint) {
        return Refusal.invalid(
                "line " + line + ": " + (name.equals("the file") ? name : Refusal.quoted(name)) + " " + complaint);
    }

    Node asRepeated() {
        return new Node(name, line, REPEATED, speller);
    }
}
