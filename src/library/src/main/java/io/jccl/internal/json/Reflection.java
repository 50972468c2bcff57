package io.jccl.internal.json;

import com.fasterxml.jackson.databind.util.ClassUtil;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import org.jspecify.annotations.Nullable;

/** Access to the members of a program's classes. */
final class Reflection {
    private Reflection() {}

    /**
     * Makes a member accessible, and returns whether it could. A module may open its package only to Jackson, so this
     * also tries through Jackson.
     */
    static <M extends AccessibleObject & Member> boolean tryAccess(M member) {
        try {
            if (!member.trySetAccessible()) {
                ClassUtil.checkAndFixAccess(member, true);
            }
            return true;
        } catch (RuntimeException closed) {
            return false;
        }
    }

    static <M extends AccessibleObject & Member> void requireAccess(M member) {
        if (!tryAccess(member)) {
            throw closed(member);
        }
    }

    static Unmappable closed(Member member) {
        Class<?> owner = member.getDeclaringClass();
        return new Unmappable("needs access to " + member + "; add \"opens " + owner.getPackageName() + ";\" to "
                + owner.getModule());
    }

    static Object construct(Constructor<?> constructor, @Nullable Object... arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException failed) {
            Throwable cause = failed instanceof InvocationTargetException ? failed.getCause() : failed;
            Class<?> type = constructor.getDeclaringClass();
            throw new Unmappable(
                    "cannot be made again, as the constructor of " + type.getSimpleName() + " throws " + cause + "; "
                            + (type.isRecord()
                                    ? "let it take the components that the record has"
                                    : "give the class a constructor without parameters, which may be private"),
                    cause);
        }
    }
}
