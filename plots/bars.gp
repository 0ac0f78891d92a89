    # Horizontal bars in rows: measurements with their intervals, or the spans of a timeline.
    panel = 1
    eval enter_panel
    set yrange [panel_bottom[1] - panel_top[1]:0]
    unset ytics
    set border 1
    if (ratios) {
        set arrow from first 1, graph 0 to first 1, graph 1 nohead back \
            linewidth 1 linecolor rgb ink
    }
    plot data using 3:1:2:3:($1 - 0.36 * $8):($1 + 0.36 * $8):(colour(int($6))) \
             with boxxyerror linecolor rgb variable fillstyle solid noborder, \
         data using 3:($7 > 0 ? $1 : NaN):2:3:($1 - 0.36 * $8):($1 + 0.36 * $8) with boxxyerror \
             linecolor rgb "white" linewidth 0.4 fillstyle empty, \
         data using ($4):1:($5 - $4):(0) with vectors heads size screen X(3), 90 fixed \
             linecolor rgb ink linewidth 0.8

    # A strip under each heading hides the grid.
    do for [i = 1:|heading_y|] {
        set object rectangle from screen X(heading_left), Y(heading_y[i] - 8) \
            to screen X(panel_right[1]), Y(heading_y[i] + 8) noclip \
            fillcolor rgb heading_colour fillstyle solid noborder
    }
