/* Raising what a Call or an argument has to report. */
#include "python/binding.h"

#include <errno.h>

static bool set_text(PyObject *object, const char *name, const char *text) {
    PyObject *value = text_object(text);
    bool ok = value && PyObject_SetAttrString(object, name, value) == 0;
    Py_XDECREF(value);
    return ok;
}

static bool describe_miss(PyObject *error, const Component *component, const char *fix) {
    return set_text(error, "component", component ? component->name : NULL) &&
           set_text(error, "fix", fix);
}

bool call_resumes(Call *call) {
    if (call->out.failure != EINTR || PyErr_CheckSignals() < 0)
        return false;
    *call = (Call){.out.blocks = call->out.blocks};
    return true;
}

bool call_succeeded(const ModuleState *state, const Call *call) {
    static const StateObject types[FAILURE_KINDS] = {ERROR_BASE,     ERROR_NOT_FOUND, ERROR_LOAD,
                                                     ERROR_CONFLICT, ERROR_CONFIG,    ERROR_DRIVER};
    if (!arena_ok(&call->out))
        return raise_shortage(call->out.failure) != NULL;
    if (!call->failure)
        return true;
    PyObject *type = class_of(state, types[call->failure]);
    PyObject *error = type ? PyObject_CallFunction(type, "N", text_object(call->message)) : NULL;
    if (error && (call->failure == FAILURE_NOT_FOUND || call->failure == FAILURE_LOAD) &&
        !describe_miss(error, call->component, call->fix))
        Py_CLEAR(error);
    PyObject *code = error ? PyLong_FromLong(call->driver_code) : NULL;
    if (code && (!call->driver_code || PyObject_SetAttrString(error, "code", code) == 0))
        PyErr_SetObject(type, error);
    Py_XDECREF(code);
    Py_XDECREF(error);
    return false;
}

bool blame_argument(const ModuleState *state, const char *name, PyObject *value,
                    const char *expected) {
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_TypeError) &&
        !PyErr_ExceptionMatches(PyExc_ValueError))
        return false;
    PyErr_Clear();
    raise_error(state, ERROR_CONFIG, "%s is %R. Give %s.", name, value, expected);
    return false;
}
