package io.ibemu.core.kapi.module;

import io.ibemu.core.InputException;
import io.ibemu.core.PluginException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One provider of a service. A built-in one is called directly, and its faults are ibemu's. Any other is called through a
 * guard, as are the parts that it returns under ibemu's interfaces: what they throw, and any null that they return,
 * becomes a {@link PluginException}.
 */
public final class Plugin<T> {
    private static final String OURS = "io.ibemu.";

    private final Class<T> kind;
    private final Class<?> provider;
    private final T instance;

    Plugin(Class<T> kind, T provided) {
        this.kind = kind;
        provider = provided.getClass();
        instance = kind.cast(guarded(provided));
    }

    /** Whether a class is one of ibemu's own providers, or a part of one. */
    public static boolean isBuiltIn(String className) {
        return className.startsWith(OURS) && className.contains(".internal.");
    }

    /** Whether something that a provider has returned is a user's code. */
    public static boolean isUsers(Object part) {
        return Proxy.isProxyClass(part.getClass());
    }

    public boolean isBuiltIn() {
        return isBuiltIn(provider.getName());
    }

    public T get() {
        return instance;
    }

    /** The error for a wrong answer, such as "returned null from next()". */
    public PluginException fault(String deed) {
        return fault(deed, null);
    }

    /** The error for what one of its methods threw. A refusal of bad input stays one, and so does a lack of memory. */
    public RuntimeException threw(String method, Throwable thrown) {
        if (thrown instanceof OutOfMemoryError noMemory) {
            throw noMemory;
        }
        return thrown instanceof InputException || thrown instanceof PluginException
                ? (RuntimeException) thrown
                : fault("failed in " + method + "() with " + describe(thrown), thrown);
    }

    /** Its class, and where that came from. */
    @Override
    public String toString() {
        CodeSource source = provider.getProtectionDomain().getCodeSource();
        if (isBuiltIn()) {
            return "the built-in " + provider.getName();
        }
        return source == null || source.getLocation() == null
                ? provider.getName()
                : provider.getName() + " of " + source.getLocation().getPath();
    }

    /** An exception with its first cause, and the line outside ibemu and the JDK that is nearest to it. */
    static String describe(Throwable thrown) {
        Throwable cause = Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(16)
                .reduce(thrown, (outer, inner) -> inner);
        return (cause == thrown ? "" : thrown + ", caused by ")
                + cause
                + Arrays.stream(cause.getStackTrace())
                        .takeWhile(frame -> !frame.getClassName().startsWith(Plugin.class.getName()))
                        .filter(frame -> !frame.getClassName().matches("(java|jdk|sun|io\\.ibemu)\\..*"))
                        .findFirst()
                        .map(frame -> ", at " + frame)
                        .orElse("");
    }

    private PluginException fault(String deed, @Nullable Throwable thrown) {
        return new PluginException(
                "the " + kind.getSimpleName() + " plug-in " + this + " " + deed + "; correct or remove it", thrown);
    }

    private Object guarded(Object part) {
        if (isBuiltIn(part.getClass().getName())) {
            return part;
        }
        Class<?>[] interfaces = supertypes(part.getClass())
                .filter(type -> type.isInterface() && type.getName().startsWith(OURS))
                .distinct()
                .toArray(Class<?>[]::new);
        return Proxy.newProxyInstance(provider.getClassLoader(), interfaces, new Guard(part));
    }

    private static Stream<Class<?>> supertypes(Class<?> type) {
        return Stream.concat(Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
                .flatMap(parent -> Stream.concat(Stream.of(parent), supertypes(parent)));
    }

    private final class Guard implements InvocationHandler {
        private final Object part;

        Guard(Object part) {
            this.part = part;
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            Object answer;
            try {
                answer = method.invoke(part, arguments);
            } catch (InvocationTargetException e) {
                Throwable thrown = Objects.requireNonNull(e.getCause());
                boolean declared = Arrays.stream(method.getExceptionTypes()).anyMatch(type -> type.isInstance(thrown));
                throw declared ? thrown : threw(method.getName(), thrown);
            }
            Class<?> type = method.getReturnType();
            if (type.isPrimitive()) {
                return answer;
            }
            if (answer == null) {
                throw fault("returned null from " + method.getName() + "()");
            }
            return type.isInterface() && type.getName().startsWith(OURS) ? guarded(answer) : answer;
        }
    }
}
