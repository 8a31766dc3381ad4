using System.Collections.Concurrent;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Cairn;

/// <summary>
/// Names the types and methods that a saved state refers to, and finds them again. A state may come from anyone, so no
/// name loads an assembly, and none gives a method of which the game never makes a delegate.
/// </summary>
internal static class Code
{
    private const byte TwoByteOperation = 0xFE, LoadFunction = 0x06, LoadVirtualFunction = 0x07;
    private const string Separator = "::";

    private static readonly ConcurrentDictionary<Type, string> TypeNames = [];
    private static readonly ConcurrentDictionary<string, Type?> Types = [];
    private static readonly ConcurrentDictionary<MethodInfo, string> MethodNames = [];
    private static readonly ConcurrentDictionary<string, MethodInfo> Methods = [];
    private static readonly ConcurrentDictionary<Assembly, HashSet<(Module, int)>> Delegated = [];
    private static readonly Lazy<Assembly[]> Referenced = new(() => [.. Loaded.Where(IsGames).SelectMany(ReferencesOf).Distinct()]);

    private static Assembly[] Loaded => AppDomain.CurrentDomain.GetAssemblies();

    public static bool IsFramework(Assembly assembly) =>
        assembly.FullName!.Split(',', '.')[0] is "System" or "Microsoft" or "Mono" or "mscorlib" or "netstandard";

    public static bool IsOurs(Assembly assembly) => assembly == typeof(Code).Assembly;

    public static bool IsGames(Assembly assembly) => !IsFramework(assembly) && !IsOurs(assembly) && !assembly.IsDynamic;

    public static bool IsGenerated(Type type) => type.IsDefined(typeof(CompilerGeneratedAttribute), inherit: false);

    public static IEnumerable<Type> TypesOf(Assembly assembly)
    {
        try
        {
            return assembly.GetTypes();
        }
        catch (ReflectionTypeLoadException partly)
        {
            return partly.Types.OfType<Type>();
        }
    }

    public static string NameOf(Type type) => TypeNames.GetOrAdd(type, _ => TypeOrNull($"{type}") == type ? $"{type}" : type.AssemblyQualifiedName!);

    public static Type TypeNamed(string name) => TypeOrNull(name) ?? throw new InvalidDataException($"the game has no type {name}");

    public static string NameOf(MethodInfo method) => MethodNames.GetOrAdd(method, _ =>
    {
        var name = NameOf(method.DeclaringType!) + Separator + method;
        Methods[name] = method;
        return name;
    });

    public static MethodInfo MethodNamed(string name) => Methods.GetOrAdd(name, _ =>
    {
        var parts = name.Split(Separator, 2);
        var method = TypeNamed(parts[0]).GetMethods(Fields.OfInstances | Fields.OfClasses).FirstOrDefault(each => $"{each}" == parts[^1]);
        return method is not null && IsDelegated(method) ? method : throw new InvalidDataException($"the game makes no delegate of {name}");
    });

    private static Type? TypeOrNull(string name) => Types.GetOrAdd(name, _ => Type.GetType(
        name,
        wanted => Search(assembly => assembly.GetName().Name == wanted.Name ? assembly : null),
        (assembly, part, _) => assembly is null ? OnlyTypeNamed(part) : assembly.GetType(part)));

    // A name that two of the game's assemblies have would depend on the order in which they were loaded.
    private static Type? OnlyTypeNamed(string name) =>
        Loaded.Concat(Referenced.Value).Where(IsGames).Select(assembly => assembly.GetType(name)).OfType<Type>().Distinct().ToList() is [var only]
            ? only
            : Search(assembly => IsGames(assembly) ? null : assembly.GetType(name));

    private static T? Search<T>(Func<Assembly, T?> find) where T : class => Loaded.Concat(Referenced.Value).Select(find).FirstOrDefault(found => found is not null);

    private static IEnumerable<Assembly> ReferencesOf(Assembly assembly) => assembly.GetReferencedAssemblies().Select(name =>
    {
        try
        {
            return Assembly.Load(name);
        }
        catch (Exception error) when (error is IOException or BadImageFormatException)
        {
            return assembly;
        }
    });

    private static bool IsDelegated(MethodInfo method) =>
        Loaded.Where(assembly => IsGames(assembly) || IsOurs(assembly)).Select(assembly => Delegated.GetOrAdd(assembly, FindDelegated))
            .Any(found => found.Contains(KeyOf(method)) || found.Contains(KeyOf(method.GetBaseDefinition())));

    private static (Module, int) KeyOf(MethodBase method) => (method.Module, method.MetadataToken);

    private static HashSet<(Module, int)> FindDelegated(Assembly assembly) =>
    [
        .. TypesOf(assembly).SelectMany(type => type.GetMembers(Fields.OfInstances | Fields.OfClasses | BindingFlags.DeclaredOnly))
            .OfType<MethodBase>().SelectMany(DelegatedIn).OfType<MethodBase>().Select(KeyOf),
    ];

    private static IEnumerable<MethodBase?> DelegatedIn(MethodBase method)
    {
        var body = BodyOf(method);
        for (var at = 0; at + 2 + sizeof(int) <= body.Length; at++)
        {
            if (body[at] == TwoByteOperation && body[at + 1] is LoadFunction or LoadVirtualFunction) yield return Resolve(method, BitConverter.ToInt32(body, at + 2));
        }
    }

    private static byte[] BodyOf(MethodBase method)
    {
        try
        {
            return method.GetMethodBody()?.GetILAsByteArray() ?? [];
        }
        catch (Exception error) when (error is IOException or TypeLoadException)
        {
            return [];
        }
    }

    // The two bytes may have been part of another operation's operand.
    private static MethodBase? Resolve(MethodBase user, int token)
    {
        try
        {
            return user.Module.ResolveMethod(token, user.DeclaringType!.GetGenericArguments(), user.IsGenericMethod ? user.GetGenericArguments() : null);
        }
        catch (Exception error) when (error is ArgumentException or BadImageFormatException or IOException or TypeLoadException)
        {
            return null;
        }
    }
}
