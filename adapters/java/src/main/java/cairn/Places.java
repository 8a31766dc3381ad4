package cairn;

import java.lang.reflect.Proxy;

/** Finds the line of the game that called the library. */
final class Places {
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private Places() { }

    static String ofCaller(int framesUp) {
        return WALKER.walk(frames -> frames.filter(frame -> isTheGames(frame.getDeclaringClass()))
            .skip(framesUp).findFirst().map(frame -> frame.getFileName() + ":" + frame.getLineNumber()).orElse("?"));
    }

    private static boolean isTheGames(Class<?> type) {
        return !Fields.isBuiltIn(type) && !Proxy.isProxyClass(type)
            && !type.getPackageName().equals(Places.class.getPackageName());
    }
}
