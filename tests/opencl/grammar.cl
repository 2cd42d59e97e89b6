// RUN: kernelscope compile %s --target ir | FileCheck %s
// Whether a name is a type decides how the same tokens are parsed.
typedef int T;

// CHECK-LABEL: @parameter_hides_type(
// CHECK: ret i32 6
int parameter_hides_type(int T) {
    T = 7;
    return (T)-1;
}

// CHECK-LABEL: @type_is_back_after_each_scope(
// CHECK: ret i32 -1
int type_is_back_after_each_scope(void) {
    { int T = 2; T * T; }
    for (int T = 0; T * 2 < 0;) {}
    if (0) sizeof(enum { T });
    return (T)-1;
}

// CHECK-LABEL: @hidden_within_its_declaration(
// CHECK: ret i32 4
int hidden_within_its_declaration(void) {
    int uint = 5, next = (uint)-1;
    return next;
}

// CHECK-LABEL: @local_type_hides_variable(
// CHECK: ret i32 255
int local_type_hides_variable(int byte) {
    { typedef uchar byte; return (byte)-1; }
}

// After a cast to a vector type, the parentheses hold parts, and a postfix operator applies to the vector.
// CHECK-LABEL: @literal_or_cast(
// CHECK: ret i32 32
int literal_or_cast(void) {
    return (int2)(10, 30).y + (int)(1, 2);
}
