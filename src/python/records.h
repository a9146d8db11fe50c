/* Location, Problem, Package, Need, Step and ComponentSpec: unchangeable values with named fields.
 */
#pragma once

#include "python/binding.h"

typedef struct {
    const char *name;
    char **fields;  /* ends with NULL */
    unsigned lists; /* a bit for each field that is kept as a tuple, and given out as a new list */
    size_t core_count; /* if not 0, only so many are unpacked and compared: the rest were added
                          later */
} RecordShape;

typedef struct {
    PyObject_HEAD
    const RecordShape *shape;
    PyObject *values; /* a tuple */
} RecordObject;

/* These take `values`, which may be NULL for an error. */
PyObject *record_of(const ModuleState *state, StateObject type, const RecordShape *shape,
                    PyObject *values);
PyObject *record_new(PyTypeObject *type, const RecordShape *shape, PyObject *values);

/* The closure is the field's index. */
PyObject *record_field(PyObject *self, void *closure);
/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
#define RECORD_FIELD(index, name, doc) {name, record_field, NULL, doc, (void *)(index)}

void record_dealloc(PyObject *self);
int record_traverse(PyObject *self, visitproc visit, void *arg);
PyObject *record_repr(PyObject *self);
PyObject *record_compare(PyObject *self, PyObject *other, int operation);
Py_hash_t record_hash(PyObject *self);
PyObject *record_iter(PyObject *self);
extern PyMethodDef record_methods[];

#define RECORD_FLAGS (FINAL_TYPE | Py_TPFLAGS_HAVE_GC)
#define RECORD_SLOTS                                                                               \
    {Py_tp_dealloc, record_dealloc}, {Py_tp_traverse, record_traverse}, {Py_tp_repr, record_repr}, \
        {Py_tp_richcompare, record_compare}, {Py_tp_hash, record_hash}, {                          \
        Py_tp_methods, record_methods                                                              \
    }

/* location.c and problem.c: from a Found, which may give None, and from a Problem. */
Converter location_object, problem_object;

/* package.c: from PackageFacts, and from a PackageNeed. */
Converter package_object, need_object;

/* step.c: from a ShownStep. */
Converter step_object;

/* A tuple, or None. */
PyObject *paths_object(const Found *found);

/* spec.c; NULL with an exception. */
Component *component_of_spec(Arena *arena, PyObject *spec);
