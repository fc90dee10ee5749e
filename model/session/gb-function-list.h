/* The functions of one graph, and the chosen one's callers and callees, kept up to date on a worker. In a
 * comparison, each amount is the difference from the baseline. Signal: "changed". */
#pragma once

#include "model/analysis/code/gb-functions.h"
#include "model/session/gb-graph.h"

#define GB_TYPE_FUNCTION_LIST (gb_function_list_get_type ())
G_DECLARE_FINAL_TYPE (GbFunctionList, gb_function_list, GB, FUNCTION_LIST, GObject)

typedef struct
{
  GbFunctions *sides[GB_N_SIDES]; /* the baseline is NULL unless it is a comparison */
  double scales[GB_N_SIDES];
  GArray *list;
  double total;         /* of the comparison's side */
  GbNeighbours chosen;  /* it has no name if the list is empty */
  GbActivity *activity; /* may be NULL */
} GbFunctionView;

GbFunctionList *gb_function_list_new (void);

/* With NULL it rests. */
void gb_function_list_follow (GbFunctionList *self, GbGraph *graph);

/* NULL if the graph has no stacks, or until the first is ready. */
const GbFunctionView *gb_function_list_get_view (GbFunctionList *self);
gboolean gb_function_list_is_busy (GbFunctionList *self);
/* May be NULL. */
const GError *gb_function_list_get_error (GbFunctionList *self);

/* Goes to a function or a module, as gb_functions_resolve() takes it, and lights up its time. */
void gb_function_list_choose (GbFunctionList *self, const char *name);
gboolean gb_function_list_can_go (GbFunctionList *self, GbHistoryDirection direction);
void gb_function_list_go (GbFunctionList *self, GbHistoryDirection direction);
