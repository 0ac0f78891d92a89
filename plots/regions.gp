    # Regions in each panel: their colours, pale where in doubt, their borders, and the measured points.
    unset grid
    paler(rgb, bits) = int(255 - doubt_opacity * (255 - ((rgb >> bits) & 255))) << bits
    tint(pen, sure) = sure ? colour(pen) \
        : paler(colour(pen), 16) | paler(colour(pen), 8) | paler(colour(pen), 0)
    do for [panel = 1:|panel_left|] {
        eval enter_panel
        eval tick_y
        plot data index panel - 1 using 2:($1 == 1 ? $3 : NaN):2:4:3:5:(tint(int($6), int($7))) \
                 with boxxyerror linecolor rgb variable linewidth 0.4 fillstyle solid border, \
             data index panel - 1 using 2:($1 == 2 ? $3 : NaN):($4 - $2):($5 - $3) \
                 with vectors nohead linecolor rgb ink linewidth 1, \
             data index panel - 1 using 2:($1 == 3 ? $3 : NaN) \
                 with points pointtype 7 pointsize 0.35 * marker_unit linecolor rgb ink
    }
