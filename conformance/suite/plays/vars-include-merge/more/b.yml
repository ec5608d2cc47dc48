shop: {inner: {z: 3}, last: true}
