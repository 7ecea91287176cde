#nullable enable
#define LOCAL
extern alias Old;
global using static System.Math;
using Pairs = System.Collections.Generic.List<(int id, string name)>;
using unsafe Bytes = byte*;
using Godot;

[assembly: System.Reflection.AssemblyVersion("1.0")]

namespace Outer.Inner
{
    public delegate void Handler<in T>(T value) where T : class?;
    [Flags] enum Layers : byte { None, [Obsolete] Floor = 1 << 0, Wall = Floor << 1, }
    public interface IHit<out T> { static abstract int Count { get; } T Hit(int amount = 1); event Action Hurt; }
    public readonly record struct Point(int X, int Y = 0) : IComparable<Point>;
    file sealed record Shot(Point At) : Event(At.X) { public required string By { get; init; } = ""; }
    public ref partial struct Cursor { public ref readonly int At; private fixed char name[8]; }

    static class Extensions
    {
        public static T? First<T>(this Node node, params ReadOnlySpan<string> names) where T : Node, new() => default;
        extension<T>(IEnumerable<T> source) where T : struct { public bool IsEmpty => !source.Any(); }
    }

    [GlobalClass, Icon("res://icon.svg")]
    public abstract partial class Ship<T>(int size) : CharacterBody3D, IHit<T> where T : notnull
    {
        [Signal] public delegate void SankEventHandler(long by);
        [field: Export(PropertyHint.Range, "0,10")] public float Speed { get; private set => field = Max(0, value); } = 1e-3f;
        private const ulong Mask = 0xFF_FFuL, Bits = 0b1010;
        private readonly Dictionary<int, List<Vector3[]>> trails = new() { [1] = [], [2] = [.. other, new Vector3[2]] };
        int[,] grid = { { 1, 2 }, { 3, 4 } };
        int?[][] jagged = new int?[3][];
        (int, string) pair;
        delegate* unmanaged[Cdecl]<int, void> callback;
        public event Action<int>? Moved { add { } remove => Drop(value); }
        public ref int this[int row, int column = 0] => ref grid[row, column];
        int IHit<T>.Count => 1;
        void IDisposable.Dispose() { }
        static Ship() { }
        protected Ship() : this(size: 3) { }
        ~Ship() { }
        public static Ship<T> operator >>(Ship<T> a, int b) => a;
        public static explicit operator checked int(Ship<T> ship) => 0;
        partial void Launched();
        async Task<(bool ok, int)> @class(scoped ref int a, out int b, in int c, ref readonly int d) { b = 0; await default(Task); return (true, 1); }

        async void Statements()
        {
            const int limit = 3;
            int a = 1, b, @if = 2;
            var (x, (y, _)) = pair;
            (int p, var q) = (q: 1, 2);
            (a, b) = (b, a);
            ref var cell = ref grid[0, 0];
            using var file = Open();
            await using (var other = Open()) { }
            await foreach (var (key, item) in Stream()) continue;
            foreach (ref readonly var item in span) { }
            for (int i = 0, j = 9; i < j; i++, j--) ;
            for (;;) break;
            do a++; while (a < limit);
            lock (this) unchecked { a *= checked(b + 1); }
            unsafe { int* at = &a; *at = sizeof(int); fixed (byte* first = bytes) first->Clear(); }
            try { throw new(); } catch (IOException) when (a > 0) { throw; } catch (Exception e) { } catch { } finally { }
            switch (a, b)
            {
                case (0, _) or (_, > 1 and <= 5): goto default;
                case var (m, n) when m < n: goto case 1;
                case (int)Layers.Wall:
                default: goto done;
            }
        done:
            static T Local<U>(U value) where U : T => value;
            yield return 1;
            yield break;
#if DEBUG && !LOCAL
            it's not C#
#elif TOOLS
            Draw();
#else
            Skip();
#endif
#region Rest of the line isn't code
#pragma warning disable CS0168
#endregion
        }

        object Expressions() => new object[]
        {
            a < b, c > d, F<int, List<int>>(a), a < b ? c : d, a >> 2 >>> 1, a >>= 1, a >>>= 1, a >= b, a ??= b ?? throw new E(),
            (int)-a, (a) - b, (Node)(a), (Node?)a!, (a)!.b, (List<int>)[1], (float).5f, 1.ToString(), 1..^2, items[..], items[1..],
            a?.b?[0]?.c(), a ? [1] : [2], a ?.5 : 1, a is int ? 1 : 0, a as int? ?? 0, a is not null and not "", a is Node { Name: "x", Owner.Name.Length: > 0 } node,
            a is [1, .., var last], a is [.. var rest], a is (A or B), a is Point(0, _) { } p, a is List<int>, a is int[] many,
            a switch { 0 or 1 => "low", Layers.Wall => "wall", int n when ready => n, (1, 2) => 3, { Length: 0 } => x => x, _ => throw new E(), },
            point with { X = 1 }, new { a, B = 2 }, new[] { 1, 2 }, new(int, int)[2], new Timer { OneShot = true, Items = { 1, 2 }, [0] = 1 }, stackalloc int[3],
            x => x, async (int x, ref int y) => { await x; }, static _ => 0, [Pure] int (int x = 1) => x, delegate { }, async delegate (int x) { },
            typeof(List<>), nameof(a.b), default, default(int), global::System.Math.PI, int.MaxValue, Try(out var o, out int i, out _, ref a, in b, name: c),
            from int n in items join m in others on n equals m.Id into all let k = n where k > 0 orderby k descending, n group n by k into g select g.Key,
            'a', '\'', '"', '\u0041', "a\"b\\", @"a""b\", "text"u8, $"{a,5:0.0} {{x}} {(a ? "y" : $"{b}")} {F('}')}", $@"{a}""\", @$"{a}
            ", """a "b" c""", $$"""
                {"id": {{a}}, "all": {{{b}}}}
                """,
        };
    }
}
