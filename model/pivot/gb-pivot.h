/* Groups a slice by any keys, one level at a time as it is opened.
 *
 * A node stands for some of the engine's groups, and holds no cells. One thread at a time may open nodes, or
 * use their groups. Others may read a node's key and values, and the rows of an open node that holds rows:
 * those never change. */
#pragma once

#include "model/engine/gb-groups.h"
#include "model/pivot/gb-layout.h"

typedef enum
{
  GB_NODE_ROOT,
  GB_NODE_GROUP,
  GB_NODE_FRAME,  /* a node of a tree key, with the rows of its whole subtree */
  GB_NODE_ITSELF, /* the rows that end at the parent frame, if it has callees too */
} GbNodeKind;

typedef struct GbNode GbNode;

/* How a node of a custom pivot is shown. */
typedef struct
{
  const char *name;
  double weight;     /* its size is the length of the table's bar, and its sign the bar's color */
  double width;      /* in a flame graph */
  double heat;       /* the color there: from -1 for blue, through 0 for gray, to 1 for red */
  const char *badge; /* a word beside the name; may be NULL */
  double badge_heat;
  const char *remarks[3]; /* for tooltips and screen readers; NULL-terminated */
  gboolean is_dim;
} GbCustomNode;

struct GbNode
{
  GbNodeKind kind;
  guint level;  /* the field of its key */
  gint64 key;   /* under a walk that is not plain, one of the tree nodes that it merges */
  guint32 name; /* of a frame, or of the frame that it is the <itself> of: a string id */
  /* A hash of the column names and key texts from the root to here: the same row in any pivot of the trace.
   * Saved workspaces hold these, so the way it is computed must not change. */
  guint64 path;
  GbNode *parent;
  guint32 place; /* among its siblings */
  guint32 n_rows;
  guint32 n_work_rows; /* those in which the CPU was not idle */
  guint has_callees : 1;
  guint holds_rows : 1; /* its children are the table's rows, not nodes */
  guint is_idle : 1;    /* all its rows are the idle thread's, and not all of them are work */
  guint has_idle_rows : 1;
  guint has_work : 1;

  gboolean is_open;
  GbNode **children;
  guint32 n_children;

  guint32 n_groups;
  guint32 *groups;  /* of its key, or of the first; those of a frame's callees are parts of this array */
  guint32 *cursors; /* only under a walk that is not plain: the tree node that each group has reached */
  guint32 *rows;    /* once it is open, if it holds rows: their numbers in the table, as they are shown */
  guint32 n_listed; /* of those */

  double *idle_amounts; /* for each data field, that of its idle children; NULL unless it is open and has both
                           kinds */
  GbCustomNode *custom; /* NULL unless its pivot is custom */
  GbValue values[];     /* for each data field; read them with gb_pivot_get_value() */
};

/* A custom pivot takes its nodes and their cells from elsewhere. No node has rows, and those at the last
 * level have holds_rows set. Read its cells with gb_line_append_cell(). */
typedef struct GbCustomPivot GbCustomPivot;

struct GbCustomPivot
{
  gboolean (*open) (GbCustomPivot *self, GbNode *node, GCancellable *cancellable, GError **error);
  void (*append_value) (const GbCustomPivot *self, const GbNode *node, guint field, GbNotation notation,
                        GString *out);
  void (*free) (GbCustomPivot *self);
  const char *total_label;
  char *flame_title;
  const char *heat_labels[3]; /* for blue, gray and red */
  guint bar_field;
  double full_bar; /* the weight that fills that column */
};

typedef struct
{
  GbCustomPivot *custom; /* may be NULL */
  GbSlice *slice;
  GbLayout layout;
  GbMeasure *measures;     /* for each field */
  GbWalker **walkers;      /* for each key; NULL where it is no tree, or is read plainly */
  GbSpan span;             /* when a row counts as active: the time of the column that weighs the rows */
  GbGroups *groups;        /* without the rows that lack the focus of a walk */
  guint32 most_listed;     /* a node lists only so many of its first rows; all, unless this is lowered */
  gboolean puts_idle_last; /* among the children of the nodes that are opened from now on */
  GbNode *root;
  GPtrArray *memory;
  GMutex memory_lock;
} GbPivot;

/* It reads the first key. @slice may be one whose rows are not chosen yet. */
GbPivot *gb_pivot_new (GbSlice *slice, const GbLayout *layout, GCancellable *cancellable, GError **error);
/* Takes @custom, which owns @root. Only the table and the trace of @slice matter. */
GbPivot *gb_pivot_new_custom (GbCustomPivot *custom, GbNode *root, GbSlice *slice, const GbLayout *layout);
/* Reads the later keys too, so that a damaged store shows now, and not when a node is opened. */
gboolean gb_pivot_check_keys (GbPivot *pivot, GCancellable *cancellable, GError **error);
GbPivot *gb_pivot_ref (GbPivot *pivot);
void gb_pivot_unref (GbPivot *pivot);

/* Makes and sorts @node's children, or sorts its rows. If it fails, it may be repeated. */
gboolean gb_pivot_open (GbPivot *pivot, GbNode *node, GCancellable *cancellable, GError **error);

/* The same for GbNodes. It takes one pass over the rows for each key that they need, however many they are.
 */
gboolean gb_pivot_open_all (GbPivot *pivot, const GPtrArray *nodes, GCancellable *cancellable,
                            GError **error);
/* Whether opening @node would take such a pass. */
gboolean gb_pivot_needs_pass (const GbPivot *pivot, const GbNode *node);

/* In base units; a share is a percentage. */
GbValue gb_pivot_get_value (const GbPivot *pivot, const GbNode *node, guint field);
/* Of the rows of several nodes together, in the cells' own units. */
GbValue gb_pivot_measure_nodes (const GbPivot *pivot, const GbNode *const *nodes, guint count, guint field,
                                gboolean with_idle);
/* A share becomes a percentage. */
GbValue gb_pivot_to_base_units (const GbPivot *pivot, GbValue value, GbType type, const GbNode *parent,
                                guint field);
/* Gives the rows of @node a label, for a pass. Outer nodes must be labelled first. */
void gb_node_label_rows (const GbNode *node, GbLabels *labels, guint32 label);

/* Far from any node's hash, and from the root's 0. */
static inline guint64
gb_row_get_path (guint32 row)
{
  return (guint64) row + 1;
}

/* FALSE unless @path is that of a row of the pivot's slice. */
gboolean gb_pivot_find_row_by_path (const GbPivot *pivot, guint64 path, guint32 *row);
/* The path that the focus of @walk has under @parent, in a pivot whose next key is @column. */
guint64 gb_pivot_predict_focus_path (const GbNode *parent, const GbColumn *column, GbWalk walk);

/* Of a frame, or of the frame that @node is the <itself> of. */
const char *gb_pivot_get_frame_name (const GbPivot *pivot, const GbNode *node);
void gb_pivot_append_key (const GbPivot *pivot, const GbNode *node, const GbFormat *format,
                          GbNotation notation, GString *out);
/* The names of the frames from the first of its key down to @node, with the separator between them. */
void gb_pivot_append_frames (const GbPivot *pivot, const GbNode *node, GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbPivot, gb_pivot_unref)
