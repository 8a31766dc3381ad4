package cairn;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import javax.sql.DataSource;

/** A wrapped object, whose calls are fault points. */
final class Store implements InvocationHandler {
    final Object target;
    final Object proxy;
    /** Null outside JDBC. */
    final Database database;

    private final boolean isJdbc;
    private final Supplier<? extends Exception> error;
    private final Store parent;

    /** The parent is the store that gave this one, if any did. */
    Store(Class<?> type, Object target, Supplier<? extends Exception> error, Store parent) {
        this.target = target;
        this.error = error;
        this.parent = parent;
        this.isJdbc = Wrapper.class.isAssignableFrom(type);
        Database inherited = parent == null ? null : parent.database;
        DataSource source = parent != null && parent.target instanceof DataSource giver ? giver : null;
        this.database = target instanceof Connection connection ? Database.of(connection, source) : inherited;
        this.proxy = Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this);
        Life.note(this, parent == null);
    }

    @Override
    public Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
        Play play = Play.CURRENT.get();
        if (play == null || method.getDeclaringClass() == Object.class) {
            return wrapIfAStore(method, call(method, arguments));
        }
        play.takeTurn();
        if (!isFaultPoint(method)) {
            return callInTurn(play, method, arguments);
        }
        play.calls.add(Places.ofCaller(0));
        int number = play.calls.size();
        if (play.meet(number, false)) {
            return fail(play, method);
        }
        Object result = null;
        Throwable thrown = null;
        try {
            result = callInTurn(play, method, arguments);
            if (result instanceof Future<?> future && play.hasFault(number)) {
                future.get();
            }
        } catch (ExecutionException leftInTheFuture) {
            thrown = result == null ? leftInTheFuture : null;
        } catch (Exception own) {
            thrown = own;
        }
        boolean fails = play.meet(number, true);
        if (thrown != null) {
            throw thrown;
        }
        if (fails && result instanceof Connection lost) {
            lost.close();
        }
        return fails ? fail(play, method) : result;
    }

    /** Tells whether there was a statement to cancel. */
    boolean cancel() {
        try {
            if (target instanceof Statement statement && database != null) {
                statement.cancel();
                return true;
            }
        } catch (SQLException cannot) {
            // It ends when its connection is closed.
        }
        return false;
    }

    /** What the death of its process would do. A store that outlives the run stays open. */
    void drop(boolean closes) {
        try {
            if (target instanceof Connection connection && !connection.isClosed() && !connection.getAutoCommit()) {
                connection.rollback();
            }
        } catch (SQLException broken) {
            // Then its transaction is gone already.
        }
        try {
            if (closes && target instanceof AutoCloseable closeable) {
                closeable.close();
            }
        } catch (Exception noFaultOfTheGames) {
            // A process that dies hears of no error either.
        }
    }

    /** Most of JDBC's methods only set a field. */
    private boolean isFaultPoint(Method method) {
        String name = method.getName();
        return !isJdbc || name.startsWith("execute") || name.equals("commit")
            || name.equals("getConnection") && database == null;
    }

    private Object callInTurn(Play play, Method method, Object[] arguments) throws Throwable {
        Store outer = play.inside;
        play.inside = this;
        try {
            return wrapIfAStore(method, call(method, arguments));
        } finally {
            play.inside = outer;
            play.takeTurn();
        }
    }

    private Object call(Method method, Object[] arguments) throws Throwable {
        Object[] given = arguments == null ? null : Arrays.stream(arguments).map(this::unwrap).toArray();
        try {
            method.trySetAccessible();
            Object result = method.invoke(target, given);
            if (method.getName().equals("close")) {
                Life.forget(this);
            }
            return result;
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    /** A store expects its own kind of transaction back, and not a wrapper. */
    private Object unwrap(Object argument) {
        return argument != null && Proxy.isProxyClass(argument.getClass())
            && Proxy.getInvocationHandler(argument) instanceof Store store && (store == this || store.parent != null)
            ? store.target : argument;
    }

    private Object wrapIfAStore(Method method, Object result) {
        Class<?> type = method.getReturnType();
        for (Store known = this; known != null; known = known.parent) {
            if (result == known.target && type.isInterface() && type.isInstance(known.proxy)) {
                return known.proxy;
            }
        }
        boolean isAStore = Fields.isBuiltIn(type) ? type == Connection.class || Statement.class.isAssignableFrom(type)
            : type.isInterface() && AutoCloseable.class.isAssignableFrom(type);
        return isAStore && result != null ? new Store(type, result, error, this).proxy : result;
    }

    private Object fail(Play play, Method method) throws Exception {
        Class<?> type = method.getReturnType();
        boolean isAsync = type != Object.class && type.isAssignableFrom(CompletableFuture.class);
        Exception failure = play.inject(error != null ? error.get() : usualError(method));
        if (isAsync) {
            return CompletableFuture.failedFuture(failure);
        }
        throw failure;
    }

    private static Exception usualError(Method method) {
        String message = "cairn made this call of " + method.getName() + " fail";
        for (Class<?> declared : method.getExceptionTypes()) {
            if (declared == SQLException.class) {
                return new SQLException(message, "08006");
            }
            if (declared.isAssignableFrom(IOException.class)) {
                return new IOException(message);
            }
        }
        return new UncheckedIOException(new IOException(message));
    }
}
