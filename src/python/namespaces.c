/* Calls the package's namespace repair, and tells cheaply whether that is due again. */
#include "python/binding.h"

/* An attribute is lost in an import or by a deletion. Either changes the size of a watched dict. */
static size_t sizes_of(PyObject *dicts) {
    enum {
        MULTIPLIER = 65599
    };
    size_t digest = 0;
    for (Py_ssize_t i = PyList_Size(dicts); i-- > 0;)
        digest = digest * MULTIPLIER + (size_t)PyDict_Size(PyList_GetItem(dicts, i));
    return digest;
}

bool namespaces_are_whole(const ModuleState *state) {
    PyObject *dicts = state->objects[WATCHED_DICTS];
    return dicts && sizes_of(dicts) == state->watched_sizes;
}

static PyObject *result_of(const char *module, const char *name) {
    PyObject *function = imported(module, name);
    PyObject *result = function ? PyObject_CallNoArgs(function) : NULL;
    Py_XDECREF(function);
    return result;
}

/* Without a GIL the sizes could not be taken safely, so every load repairs. */
static void watch(ModuleState *state) {
#ifdef Py_GIL_DISABLED
    (void)state;
#else
    PyObject *dicts = result_of("cuda_pathfinder._namespaces", "watched");
    PyObject *earlier = state->objects[WATCHED_DICTS];
    state->objects[WATCHED_DICTS] = dicts;
    state->watched_sizes = dicts ? sizes_of(dicts) : 0;
    Py_XDECREF(earlier);
#endif
}

bool repair_namespaces(ModuleState *state) {
    PyObject *restored = result_of("cuda_pathfinder", "repair_namespaces");
    if (restored)
        watch(state);
    Py_XDECREF(restored);
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception))
        return false;
    PyErr_Clear();
    return true;
}
