//! One scripted scene that uses every query, the pair finder, the space and the mover, and hashes
//! all that they say. It needs only graze2d, so that `.ci/scene` can build it for any target.

use graze2d::*;

/// What [`hash`] gives in this version of the crate, on every platform.
pub const PINNED: u64 = 0x719f_cac3_e13a_2602;

pub type FindPairs<'a> = &'a mut dyn FnMut(&[Shape]) -> Vec<(usize, usize)>;

/// FNV-1a over 32-bit words, and a linear congruential generator.
struct Script {
    hash: u64,
    state: u64,
}

impl Script {
    fn word(&mut self, word: u32) {
        self.hash = (self.hash ^ u64::from(word)).wrapping_mul(0x100_0000_01b3);
    }

    /// The law is equality under `==`, and adding zero makes the two zeros one.
    fn numbers(&mut self, numbers: &[f32]) {
        numbers.iter().for_each(|number| self.word((number + 0.0).to_bits()));
    }

    fn hit(&mut self, hit: &Hit) {
        self.numbers(&[hit.t, hit.point.x, hit.point.y, hit.normal.x, hit.normal.y, hit.depth]);
        [hit.edge, hit.part]
            .into_iter()
            .for_each(|part| self.word(part.map_or(0, |part| part as u32 + 1)));
    }

    fn push(&mut self, push: Option<Point>) {
        self.numbers(&push.unwrap_or(Point::MAX).to_array());
    }

    fn random(&mut self) -> f32 {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 40) as f32 / (1 << 23) as f32 - 1.0
    }

    /// Every other shape is on whole numbers, where the exact paths are taken.
    fn vector(&mut self, scale: f32, index: usize) -> Point {
        let vector = Point::new(self.random(), self.random()) * scale;
        if (index / 12).is_multiple_of(2) { vector } else { vector.map(|part| part as i32 as f32) }
    }

    fn shape(&mut self, index: usize, spread: f32) -> Shape {
        let (center, angle, radius) =
            (self.vector(spread, index), self.random() * 4.0, self.vector(3.0, index).x.abs());
        let ring = [(); 6].map(|()| center + self.vector(4.0, index));
        let spoke =
            |turn: usize| Point::new(3.0, 0.0).transformed(Pose::new(center, turn as f32 * 0.25));
        match index % 12 {
            0 => center.into(),
            1 => Circle::new(center, radius).into(),
            2 => Segment::new(ring[0], ring[1]).into(),
            3 => Triangle::new(ring[0], ring[1], ring[2]).into(),
            4 => Aabb::from_corners(ring[0], ring[1]).into(),
            5 => Obb::new(center, [radius, 2.0], angle).into(),
            6 => Capsule::new(ring[0], ring[1], radius).into(),
            7 if index.is_multiple_of(5) => {
                ConvexPolygon::hull((0..25).map(spoke)).unwrap().rounded(radius).into()
            }
            7 => ConvexPolygon::hull(ring).unwrap().into(),
            8 => Polygon::new(ring).unwrap().into(),
            9 => Polyline::new(ring).unwrap().into(),
            10 => {
                let children = [
                    Shape::from(Circle::new(center, radius)),
                    Triangle::new(ring[0], ring[1], ring[2]).into(),
                ];
                Compound::new(children).unwrap().into()
            }
            _ => {
                let mut grid =
                    TileGrid::from_fn(center, [1.0, 1.5], 3, 3, |_, _| self.random() > 0.0)
                        .unwrap();
                let ramp = grid.add_tile([[0.0, 0.0], [1.0, 0.0], [1.0, 0.7]]).unwrap();
                grid.set(1, 1, ramp);
                grid.into()
            }
        }
    }

    fn one_pair(&mut self, a: &Shape, b: &Shape, motion: Point) {
        [intersects(a, b), penetrates(a, b), contains(a, b)]
            .into_iter()
            .for_each(|yes| self.word(yes.into()));
        let (on_a, on_b) = closest_points(a, b).unwrap();
        self.numbers(&[
            distance(a, b),
            on_a.x,
            on_a.y,
            on_b.x,
            on_b.y,
            a.area(),
            a.inertia(),
            a.bounding_circle().radius,
        ]);
        if let Some(contact) = contact(a, b) {
            self.numbers(&[contact.normal.x, contact.normal.y, contact.depth]);
            contact.points().iter().for_each(|point| self.numbers(&point.to_array()));
        }
        self.push(push_out(a, b, f32::INFINITY));
        sweep_turning(a, Pose::IDENTITY, Pose::new(motion, 2.5), b)
            .iter()
            .for_each(|hit| self.hit(hit));
        manifolds(a, b, motion.x.abs(), |manifold| {
            for point in manifold.points() {
                self.numbers(&[manifold.normal.x, point.on_a.x, point.on_b.y, point.separation]);
                self.word(point.id as u32);
            }
        });
        sweep(a, motion, b)
            .iter()
            .chain(&raycast(&Ray::new(a.center(), motion), b))
            .for_each(|hit| self.hit(hit));
    }

    fn space(&mut self, shapes: &[Shape]) {
        let mut space = Space::new();
        let handles: Vec<_> = (0..)
            .zip(shapes)
            .map(|(number, shape)| space.insert(shape.clone(), 1 << (number % 3), number))
            .collect();
        for frame in 0..200 {
            let (handle, motion) = (handles[frame * 7], self.vector(20.0, frame));
            let (mover, local) = (shapes[frame * 7].translated(motion), self.shape(frame, 0.0));
            space.set_shape(handle, mover.clone());
            space.intersecting(&mover, 3).for_each(|other| self.word(space[other]));
            for corner in space.visibility(mover.center() + motion, mover.aabb().inflated(9.0), 1) {
                self.numbers(&[corner.x, corner.y]);
            }
            space
                .nearest(&mover, 6)
                .take(3)
                .for_each(|(other, distance)| self.numbers(&[space[other] as f32, distance]));
            space
                .sweep(&mover, motion, 5)
                .chain(space.raycast(&Ray::new(mover.center(), motion), 7).take(4))
                .for_each(|(_, hit)| self.hit(&hit));
            self.push(space.push_out(&mover, 8.0, 3));
            let ray = Ray::new(mover.center(), motion);
            [space.probe(&mover, motion, 6, |_, _| true), space.probe_ray(&ray, 6, |_, _| true)]
                .iter()
                .flatten()
                .for_each(|(_, hit)| self.hit(hit));
            let moved = space.move_shape(&local, mover.center(), motion, 2.0, 1, |other, hit| {
                self.hit(hit);
                [Response::Slide, Response::Bounce(0.8), Response::Slide, Response::Pass]
                    [space[other] as usize % 4]
            });
            self.numbers(&[
                moved.position.x,
                moved.position.y,
                moved.velocity.x,
                moved.velocity.y,
                moved.stuck.into(),
            ]);
            let mut hero = Character::new(local, moved.position);
            let platform = Platform::new(handle, Pose::new(-motion, 0.1), Pose::IDENTITY);
            for _ in 0..3 {
                (hero.velocity, hero.step_height) = (motion.with_y(-9.0), 0.5);
                hero.step(&space, 1.0, 3, &[platform], |other, _| {
                    [Surface::Solid, Surface::OneWay][space[other] as usize % 2]
                });
                self.numbers(&[
                    hero.position.x,
                    hero.position.y,
                    hero.velocity.y,
                    hero.is_crushed().into(),
                ]);
            }
            hero.velocity = motion;
            space.step_all([(handle, &mut hero)], 1.0, 3, &[], |_, _, _, _| Surface::Push);
            self.numbers(&[hero.position.x, hero.position.y]);
        }
        space.pairs(1, 3).for_each(|(a, b)| self.word(space[a] << 16 | space[b]));
    }
}

pub fn hash(find_pairs: FindPairs<'_>) -> u64 {
    let mut script = Script { hash: 0xcbf2_9ce4_8422_2325, state: 1 };
    for scale in [1.0, 1e-40, 1e30] {
        let shapes: Vec<_> = (0..40).map(|index| script.shape(index, 5.0).scaled(scale)).collect();
        for (a, (index, b)) in
            shapes.iter().flat_map(|a| shapes.iter().enumerate().map(move |b| (a, b)))
        {
            let motion = script.vector(12.0, index) * scale;
            script.one_pair(a, b, motion);
        }
    }
    let crowd: Vec<_> = (0..10_000).map(|index| script.shape(index, 300.0)).collect();
    for (i, j) in find_pairs(&crowd).into_iter().chain(pairs_between(&crowd[..50], &crowd)) {
        script.word((i << 16 | j) as u32);
    }
    script.space(&crowd);
    script.hash
}
