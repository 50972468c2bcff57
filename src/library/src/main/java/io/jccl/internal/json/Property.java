package io.jccl.internal.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A field that is sent. If its module does not open it, its public getter and setter are used instead. */
final class Property {
    final Field field;
    final DeclaredType declared;

    /** Its name in JSON. A field that a subclass hides has its class in front. */
    final String name;

    /** The field's default value: 0, false or null. */
    final @Nullable Object zero;

    private final boolean open;
    private final @Nullable Method getter;
    private final @Nullable Method setter;

    Property(Field field, boolean hidden, DeclaredType declared) {
        this.field = field;
        this.declared = declared;
        this.name = hidden ? field.getDeclaringClass().getName() + "." + field.getName() : field.getName();
        this.zero = zeroOf(field.getType());
        this.open = Reflection.tryAccess(field);
        this.getter = ifAccessible(getterOf(field));
        this.setter = ifAccessible(setterOf(field));
        if (!open && getter == null) {
            throw Reflection.closed(field);
        }
    }

    /** The instance fields that the program declares for a class, those of its superclasses first. */
    static List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; owner != null && !Schema.isForeign(owner); owner = owner.getSuperclass()) {
            fields.addAll(
                    0,
                    Stream.of(owner.getDeclaredFields())
                            .filter(field -> !Modifier.isStatic(field.getModifiers()))
                            .toList());
        }
        return fields;
    }

    /** The nearest class of the JDK that a class extends or is. */
    static Class<?> foreignBaseOf(Class<?> type) {
        Class<?> base = type;
        while (base != null && !Schema.isForeign(base)) {
            base = base.getSuperclass();
        }
        return base == null ? Object.class : base;
    }

    /**
     * Whether a field is sent. All are, except those marked {@code @JsonIgnore}, and transient ones that lack a getter
     * or a setter. A record's fields are always sent.
     */
    static boolean isSent(Field field) {
        Method getter = getterOf(field);
        boolean skipped = Modifier.isTransient(field.getModifiers()) && (getter == null || setterOf(field) == null);
        return field.getDeclaringClass().isRecord() || !(skipped || isIgnored(field) || isIgnored(getter));
    }

    static @Nullable Object zeroOf(Class<?> type) {
        return Array.get(Array.newInstance(type, 1), 0);
    }

    @Nullable
    Object get(Object owner) {
        try {
            return open ? field.get(owner) : requireNonNull(getter).invoke(owner);
        } catch (ReflectiveOperationException failed) {
            throw new Unmappable("cannot be read from its getter; open its package to io.jccl", failed);
        }
    }

    /**
     * Sets the field. With {@code bySetter}, its setter runs first if it has one, because a setter may also update
     * other fields.
     */
    @SuppressWarnings("ReferenceEquality")
    void set(Object owner, @Nullable Object value, boolean bySetter) {
        try {
            if (setter != null && (!open || (bySetter && !Objects.equals(value, get(owner))))) {
                setter.invoke(owner, value);
            }
            // Skip a field that already has the value, as it may be a final one that the constructor has set.
            if (open && !(field.getType().isPrimitive() ? Objects.equals(value, get(owner)) : value == get(owner))) {
                field.set(owner, value);
            }
        } catch (ReflectiveOperationException failed) {
            throw new Unmappable(
                    "cannot be made again, as setting " + name
                            + " fails; let its setter take the value that the field has",
                    failed);
        }
    }

    private static boolean isIgnored(@Nullable AnnotatedElement member) {
        JsonIgnore ignore = member == null ? null : member.getAnnotation(JsonIgnore.class);
        return ignore != null && ignore.value();
    }

    private static @Nullable Method ifAccessible(@Nullable Method method) {
        return method != null && Reflection.tryAccess(method) ? method : null;
    }

    private static @Nullable Method getterOf(Field field) {
        Method getter = field.getDeclaringClass().isRecord() ? method(field, "") : method(field, "get");
        return getter != null ? getter : method(field, "is");
    }

    private static @Nullable Method setterOf(Field field) {
        return method(field, "set", field.getType());
    }

    private static @Nullable Method method(Field field, String prefix, Class<?>... parameters) {
        String name = field.getName();
        try {
            return field.getDeclaringClass()
                    .getMethod(
                            prefix.isEmpty()
                                    ? name
                                    : prefix + Character.toUpperCase(name.charAt(0)) + name.substring(1),
                            parameters);
        } catch (NoSuchMethodException none) {
            return null;
        }
    }
}
