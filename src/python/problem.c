#include "python/records.h"

static char *fields[] = {"code", "severity", "message", "fix", "component", "package", NULL};
static const RecordShape shape = {"Problem", fields, 0, 4};

PyObject *problem_object(const ModuleState *state, const void *item) {
    const Problem *problem = item;
    return record_of(state, TYPE_PROBLEM, &shape,
                     Py_BuildValue("(ssNNNN)", problem->code,
                                   problem->is_error ? "error" : "warning",
                                   text_object(problem->message), text_object(problem->fix.line),
                                   text_object(problem->component), text_object(problem->package)));
}

static PyObject *construct(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *code, *severity, *message, *fix;
    PyObject *component = Py_None;
    PyObject *package = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "UUUU|OO:Problem", fields, &code, &severity,
                                     &message, &fix, &component, &package))
        return NULL;
    return record_new(type, &shape,
                      PyTuple_Pack(6, code, severity, message, fix, component, package));
}

static PyGetSetDef getters[] = {
    RECORD_FIELD(0, "code", "A stable name for the kind of problem, such as 'mixed-majors'."),
    RECORD_FIELD(1, "severity", "'error' or 'warning'."),
    RECORD_FIELD(2, "message", "What is wrong, naming the files."),
    RECORD_FIELD(3, "fix", "A line to paste into a shell."),
    RECORD_FIELD(4, "component", "The component that it is about, or None."),
    RECORD_FIELD(5, "package", "The package that it is about, or None."),
    {0}};

static PyType_Slot slots[] = {
    {Py_tp_doc, "Problem(code, severity, message, fix, component=None, package=None)\n--\n\nOne "
                "finding of CUDALocater.check()."},
    {Py_tp_new, construct},
    {Py_tp_getset, getters},
    {Py_tp_iter, record_iter},
    RECORD_SLOTS,
    {0, NULL}};

PyType_Spec problem_spec = {.name = "cuda_pathfinder.Problem",
                            .basicsize = sizeof(RecordObject),
                            .flags = RECORD_FLAGS,
                            .slots = slots};
