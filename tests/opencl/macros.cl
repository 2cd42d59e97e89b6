// RUN: kernelscope compile %s --target ir -DFROM_FLAG=3 -D GONE -U GONE | FileCheck %s
// Each string shows what a macro expands to.
#define TEXT(...) #__VA_ARGS__
#define SHOW(name, ...) constant char name[] = TEXT(__VA_ARGS__);

#define self self + other
#define other self
SHOW(recursion, self)
// CHECK: @recursion = {{.*}} c"self + self\00"

#define twice(a) a*again
#define again(a) twice(a)
SHOW(rescan, twice(2)(9))
// CHECK: @rescan = {{.*}} c"2*9*again\00"

#define join(a, b, c) a ## b ## c
SHOW(empty_operands, join(1, 2, 3) join(, 4, 5) join(6, , 7) join(8, 9, ) join(, , x) [join(, , )] join(<, <, =))
// CHECK: @empty_operands = {{.*}} c"123 45 67 89 x [] <<=\00"

#define call(f, ...) f(0, ## __VA_ARGS__)
#define named(rest...) {rest}
SHOW(variadic, call(g) call(g, 1, 2) named(1, (2, 3)))
// CHECK: @variadic = {{.*}} c"g(0) g(0,{{ ?}}1, 2) {1, (2, 3)}\00"

#define nothing
#define defer(f) f nothing
#define id(x) x
#define one() 1
SHOW(deferred, id(defer(one)()) one __COUNTER__ __COUNTER__ __LINE__)
// CHECK: @deferred = {{.*}} c"1 one 0 1 29\00"

constant char quotes[] = TEXT(  "a\n"   'b'  );
// CHECK: @quotes = {{.*}} c"\22a\5Cn\22 'b'\00"

#if defined GONE || !defined(FROM_FLAG) || FROM_FLAG * 2 != 6 || -1 < 0u || (0 && 1 / 0) || 'a' != 97
#error the first branch is wrong
#elif __has_builtin(__builtin_clz) && !__has_include("no such file.h") && (1 ? 2 : 3) == 2
#if 0
#unknown directive, and an apostrophe that isn't closed
#else
SHOW(branch, taken)
#endif
#else
#error the last branch is wrong
#endif
// CHECK: @branch = {{.*}} c"taken\00"
