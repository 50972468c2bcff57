package io.jccl.internal.json;

import com.fasterxml.jackson.core.JsonToken;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A declared type, such as {@code List<Shape>}, and the classes that may fill it. A value of another class than the usual one is
 * tagged, as in {@code {"class java.lang.Long": 5}}.
 */
final class DeclaredType {
    /** It contains a space, so a tag cannot be mistaken for a field's name. */
    static final String TAG_PREFIX = "class ";

    /**
     * These classes need no tag even where the declared type is {@code Object}, because JSON's syntax tells them apart.
     */
    private static final List<Class<?>> UNTAGGED = List.of(String.class, Integer.class, Boolean.class, ArrayList.class);

    /** How the values of one class are written here. */
    record Filling(Form form, @Nullable String tag) {}

    final Class<?> raw;

    /** The type arguments, or a generic array's component. */
    final List<DeclaredType> arguments;

    private final Schema schema;
    private final Class<?> boxed;

    /** The class of an untagged value; null where that depends on the token, as for {@code Object} and {@code Number}. */
    private final @Nullable Class<?> usual;

    private final Map<Class<?>, Filling> fillings = new ConcurrentHashMap<>();
    private final Map<Class<?>, Form> forms = new ConcurrentHashMap<>();

    DeclaredType(Schema schema, Class<?> raw, List<DeclaredType> arguments) {
        this.schema = schema;
        this.raw = raw;
        this.arguments = arguments;
        this.boxed = MethodType.methodType(raw).wrap().returnType();
        boolean open = (raw == Object.class || Modifier.isAbstract(boxed.getModifiers()))
                && (takes(String.class) || takes(Integer.class));
        this.usual = open ? null : Containers.usualFor(boxed);
    }

    boolean takes(Class<?> type) {
        return boxed.isAssignableFrom(type);
    }

    Filling fillingFor(Object value) {
        Class<?> actual = Containers.hasComparator(value) ? Containers.unsortedFor(value, this) : value.getClass();
        Filling filling = fillings.get(actual);
        if (filling == null) {
            Class<?> sent = sentAs(actual);
            boolean tagged = usual == null ? !UNTAGGED.contains(sent) : sent != usual;
            filling = new Filling(form(sent), tagged ? TAG_PREFIX + sent.getTypeName() : null);
            fillings.put(actual, filling);
        }
        return filling;
    }

    Form formTagged(String tag) {
        return formIfTaken(schema.classNamed(tag.substring(TAG_PREFIX.length())), tag);
    }

    Form formUntagged(JsonToken first) {
        if (usual != null) {
            return form(usual);
        }
        Class<?> type = switch (first) {
            case VALUE_STRING -> String.class;
            case VALUE_NUMBER_INT -> Integer.class;
            case VALUE_NUMBER_FLOAT -> Double.class;
            case VALUE_TRUE, VALUE_FALSE -> Boolean.class;
            case START_ARRAY -> ArrayList.class;
            default -> LinkedHashMap.class;
        };
        return formIfTaken(type, type.getName());
    }

    private Form formIfTaken(@Nullable Class<?> type, String name) {
        if (type == null || !takes(type) || type.isPrimitive()) {
            throw new Unmappable("cannot be a " + name);
        }
        return form(type);
    }

    /**
     * The class that a value arrives as: its own, or a stand-in that is equal to it, such as {@code ArrayList} for
     * {@code List.of()}.
     */
    private Class<?> sentAs(Class<?> actual) {
        Class<?> own = Enum.class.isAssignableFrom(actual) && !actual.isEnum()
                ? actual.getSuperclass()
                : ScalarForm.publicClassOf(actual);
        if (!takes(own)) {
            throw new Unmappable("is a " + actual.getTypeName() + ", not the " + raw.getTypeName()
                    + " that is declared; remove the unchecked cast");
        } else if (DatabindForm.serves(raw)) {
            return raw;
        }
        Class<?> standIn = Containers.standInFor(own, this);
        if (schema.admits(own) && (standIn == null || !Schema.isForeign(own))) {
            return own;
        } else if (standIn != null) {
            return standIn;
        } else if (Schema.isForeign(own) && !own.isEnum() && !own.isArray() && !DatabindForm.serves(own)) {
            throw ObjectForm.unsupported(own);
        } else if (own.isAnonymousClass() || own.isHidden()) {
            throw new Unmappable(
                    "is a lambda or of an anonymous class; send a record or an enum constant, or make the field transient");
        }
        if (!own.isArray() && !own.isEnum() && !DatabindForm.serves(own)) {
            // If the class could not be sent even if it were declared, this throws with that reason instead.
            form(own);
        }
        List<String> fields =
                Property.fieldsOf(own).stream().map(Field::getName).toList();
        throw new Unmappable("is a " + own.getTypeName() + (fields.isEmpty() ? "" : " with the fields " + fields)
                + ", but is declared as "
                + raw.getSimpleName()
                + ", and a receiver makes only the classes that the codec's class names; declare it as "
                + own.getSimpleName()
                + ", or as a sealed type that permits it. To give a generic class its type arguments, make it "
                + "a component of a record, and use that record's codec");
    }

    private Form form(Class<?> type) {
        Form form = forms.get(type);
        if (form == null) {
            form = newForm(type);
            forms.put(type, form);
        }
        return form;
    }

    private Form newForm(Class<?> type) {
        Form scalar = ScalarForm.of(type);
        if (scalar != null) {
            return scalar;
        } else if (DatabindForm.serves(type)) {
            return new DatabindForm(type);
        } else if (type.isArray()) {
            Class<?> component = type.componentType();
            boolean generic =
                    raw.isArray() && !arguments.isEmpty() && component.isAssignableFrom(arguments.getFirst().raw);
            return new ArrayForm(component, generic ? arguments.getFirst() : schema.declaredType(component));
        }
        Map<Type, DeclaredType> bindings = new HashMap<>();
        for (int i = 0; i < arguments.size(); i++) {
            bindings.put(raw.getTypeParameters()[i], arguments.get(i));
        }
        schema.bindSupertypes(raw, bindings);
        schema.bindSupertypes(type, bindings);
        Form container = ContainerForms.of(type, schema, bindings);
        return container != null ? container : new ObjectForm(type, declared -> schema.resolve(declared, bindings));
    }
}
