package io.jccl.internal.profile;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** A bounded set of rows. A program may make up labels without end, so those that come late share one. */
public final class Rows {
    static final int MAX_ROWS = 256;
    static final String OTHER_LABELS = "(other labels)";

    private final Map<Row.Key, Row> rowsByKey = new LinkedHashMap<>();

    public Row get(Row.Key key) {
        return rowsByKey.computeIfAbsent(bounded(key, rowsByKey), Row::new);
    }

    /** The key under which a map that is to stay bounded holds this one. */
    static Row.Key bounded(Row.Key key, Map<Row.Key, ?> rows) {
        return rows.size() < MAX_ROWS || key.label().isEmpty() || rows.containsKey(key)
                ? key
                : new Row.Key(OTHER_LABELS, key.call());
    }

    Collection<Row> all() {
        return rowsByKey.values();
    }
}
