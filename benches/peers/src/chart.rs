//! The headline ratios as bars on a logarithmic scale.

pub fn svg(rows: &[(String, f64)]) -> String {
    let (x, height) =
        (|ratio: f64| 420.0 + 70.0 * ratio.log2().clamp(-1.2, 4.3), 24 * rows.len() + 70);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 780 {height}' font-family='sans-serif' font-size='13'>\n\
         <rect width='780' height='{height}' fill='white'/>\n\
         <text x='390' y='20' text-anchor='middle' font-weight='bold'>graze2d's speed over the fastest peer's</text>\n"
    );
    for ratio in [0.5, 1.0, 2.0, 4.0, 8.0, 16.0] {
        let (x, bottom, color) =
            (x(ratio), height - 26, if ratio == 1.0 { "#333" } else { "#ddd" });
        svg += &format!(
            "<path d='M{x} 32V{bottom}' stroke='{color}'/><text x='{x}' y='{}' text-anchor='middle'>{ratio}×</text>\n",
            bottom + 16
        );
    }
    for (index, (name, ratio)) in rows.iter().enumerate() {
        let (y, end, color) =
            (40 + 24 * index, x(*ratio), if *ratio < 1.0 { "#c8553d" } else { "#2a7ab0" });
        svg += &format!(
            "<text x='325' y='{0}' text-anchor='end'>{name}</text><path d='M{1} {y}H{end:.0}v16H{1}z' fill='{color}'/>\
             <text x='{2:.0}' y='{0}'>{ratio:.1}</text>\n",
            y + 13,
            x(1.0),
            end.max(x(1.0)) + 5.0
        );
    }
    svg + "</svg>\n"
}
