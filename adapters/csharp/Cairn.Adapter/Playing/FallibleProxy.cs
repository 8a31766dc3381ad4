using System.Collections;
using System.ComponentModel;
using System.Reflection;

namespace Cairn;

/// <summary>The base of what Fallible.Wrap gives. It is public only because the runtime derives from it.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public class FallibleProxy : DispatchProxy
{
    private static readonly MethodInfo Creator = typeof(DispatchProxy).GetMethod(nameof(Create), Type.EmptyTypes)!;

    private object store = null!;
    private Fallible edge = null!;

    internal static object Around(object store, Type face, Fallible edge)
    {
        var proxy = (FallibleProxy)Creator.MakeGenericMethod(face, typeof(FallibleProxy)).Invoke(null, null)!;
        (proxy.store, proxy.edge) = (store, edge);
        Life.Served?.NoteWrapped(store);
        return proxy;
    }

    protected override object? Invoke(MethodInfo? targetMethod, object?[]? args)
    {
        var (method, act) = (targetMethod!, Fallible.ActAtEdge);
        if (act is not null && !IsFaultPoint(method))
        {
            act.RefuseIfLifeHasEnded();
            act = null;
        }
        if (IsDisposal(method)) Life.Served?.NoteClosed(store);
        return Life.Served is null
            ? Forward(method, args)
            : Fallible.Cross(method.ReturnType, new(edge, act, act is null ? "" : Places.Caller(), () => Forward(method, args), Wrap));
    }

    private static bool IsDisposal(MethodInfo method) => method.DeclaringType == typeof(IDisposable) || method.DeclaringType == typeof(IAsyncDisposable);

    // A disposal that failed would keep its locks for ever, and making a command reaches no database.
    private static bool IsFaultPoint(MethodInfo method) =>
        (!method.IsSpecialName || method.Name is "get_Item" or "set_Item") && !IsDisposal(method) &&
        !(method.DeclaringType!.Namespace == "System.Data" && method.Name.StartsWith("Create", StringComparison.Ordinal));

    private static bool IsHandle(Type type) =>
        type.IsInterface && (typeof(IDisposable).IsAssignableFrom(type) || typeof(IAsyncDisposable).IsAssignableFrom(type)) &&
        !typeof(IEnumerator).IsAssignableFrom(type) && type.Name is not ("IDataReader" or "IAsyncEnumerator`1");

    // A store casts the transaction that it is given to its own class.
    private object? Forward(MethodInfo method, object?[]? args)
    {
        for (var index = 0; index < args?.Length; index++)
        {
            if (args[index] is FallibleProxy given && given.edge == edge) args[index] = given.store;
        }
        return method.Invoke(store, BindingFlags.DoNotWrapExceptions, null, args, null);
    }

    private object? Wrap(object? result, Type type) =>
        result is null or FallibleProxy || !type.IsInterface ? result :
        result == store && type.IsInstanceOfType(this) ? this :
        IsHandle(type) ? Around(result, type, edge) : result;
}
