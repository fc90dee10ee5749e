/* Groups a slice by any keys, one level at a time as it is opened.
 *
 * The pivot holds one permutation of the slice's rows, and every node is a stretch of it; opening a node
 * reorders only its stretch. One thread at a time may open nodes. Others may read a node's key and values,
 * and the rows of an opened node that holds rows: those never change. */
#pragma once

#include "model/engine/gb-measure.h"
#include "model/pivot/gb-layout.h"

typedef enum
{
  GB_NODE_ROOT,
  GB_NODE_GROUP,
  GB_NODE_FRAME,  /* a node of a tree key, with the rows of its whole subtree */
  GB_NODE_ITSELF, /* the rows that end at the parent frame, if it has callees too */
} GbNodeKind;

typedef struct GbNode GbNode;
typedef struct GbRuns GbRuns;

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
  guint32 first;
  guint32 n_rows;
  guint has_callees : 1;
  guint holds_rows : 1; /* its children are the table's rows, not nodes */
  guint is_idle : 1;    /* all its rows are the idle thread's, and not all of them are work */
  guint has_idle_rows : 1;
  guint has_work : 1;

  gboolean is_open;
  GbNode **children;
  guint32 n_children;

  GbRuns *runs; /* of a frame: the distinct stacks below it */
  guint32 first_run;
  guint32 n_runs;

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
  GbMeasure *measures; /* for each field */
  GbWalker **walkers;  /* for each key; NULL where it is no tree, or is read plainly */
  const guint8 *idle;  /* may be NULL */
  guint n_loaded_keys;
  guint32 *rows; /* those that lack the focus of a walk come after the root's */
  GbNode *root;
  GbRuns *root_runs; /* NULL if there is no key */
  GPtrArray *memory;
  GMutex memory_lock;
} GbPivot;

static inline gboolean
gb_pivot_is_idle (const GbPivot *pivot, guint32 row)
{
  return pivot->idle != NULL && pivot->idle[row] == GB_IDLE;
}

GbPivot *gb_pivot_new (GbSlice *slice, const GbLayout *layout, GCancellable *cancellable, GError **error);
/* Reads the cells of the later keys only when a node needs them, so that opening one can fail. */
GbPivot *gb_pivot_new_lazily (GbSlice *slice, const GbLayout *layout, GCancellable *cancellable,
                              GError **error);
/* Takes @custom, which owns @root. Only the table and the trace of @slice matter. */
GbPivot *gb_pivot_new_custom (GbCustomPivot *custom, GbNode *root, GbSlice *slice, const GbLayout *layout);
/* Gives every measure of a lazy pivot its cells. */
gboolean gb_pivot_load_keys (GbPivot *pivot, GCancellable *cancellable, GError **error);
GbPivot *gb_pivot_ref (GbPivot *pivot);
void gb_pivot_unref (GbPivot *pivot);

/* Makes and sorts @node's children, or sorts its rows. If it fails, it may be repeated. */
gboolean gb_pivot_open (GbPivot *pivot, GbNode *node, GCancellable *cancellable, GError **error);

/* Opens the first @count children of an open @node, but for those that hold rows, on all cores. */
gboolean gb_pivot_open_children (GbPivot *pivot, const GbNode *node, guint32 count, GCancellable *cancellable,
                                 GError **error);

/* In base units; a share is a percentage. */
GbValue gb_pivot_get_value (const GbPivot *pivot, const GbNode *node, guint field);
/* Appends the rows of @node that are not idle. */
void gb_pivot_list_work (const GbPivot *pivot, const GbNode *node, GArray *rows);
GbValue gb_pivot_get_row_value (const GbPivot *pivot, const GbNode *holder, guint32 row, guint field);
guint64 gb_pivot_get_row_path (const GbPivot *pivot, guint32 row);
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
